package harness

import (
	"testing"

	"battlelab/store/transcript"
)

// calling has the one open call of each agent, by the agent's id. The conversation's own is under "".
type calling map[string]transcript.Tool

func (calling) Children() ([]transcript.Child, error) { return nil, nil }

func (c calling) Conversation(child string) (Past, error) {
	return Past{Moments: []Moment{{Event: transcript.ToolUpdate{Tool: c[child]}}}}, nil
}

func TestAChildIsNamedOnlyWhereTheDialogIsItsAlone(t *testing.T) {
	children := []transcript.Child{
		{ID: "a", Title: "Big job", Status: transcript.InProgress},
		{ID: "b", Title: "Part", Parent: "a", Status: transcript.InProgress},
	}
	ls, write := transcript.Tool{Command: "ls"}, transcript.Tool{Kind: "edit", Title: "write /p/made.txt"}
	for _, c := range []struct {
		sight Sight
		calls calling
		want  string
	}{
		{Sight{Asked: "Bash: ls"}, calling{"a": {Command: "ls -l"}, "b": ls}, "b"},
		{Sight{Asked: "Shell ls 2 of 2"}, calling{"a": ls}, "a"},
		{Sight{Asked: "→ Edit made.txt 1 + hi"}, calling{"a": write}, "a"},
		{Sight{Asked: "touch made.txt"}, calling{"a": write}, ""},
		{Sight{Asked: "ls -l"}, calling{"a": ls}, ""},
		{Sight{Asked: "ls"}, calling{"a": ls, "b": ls}, ""},
		{Sight{Asked: "ls"}, calling{"": ls, "b": ls}, ""},
		{Sight{Asked: "ls"}, calling{"a": {Command: "ls", Status: transcript.Completed}}, ""},
		{Sight{Thread: "/root/big_job/part"}, nil, "b"},
		{Sight{Thread: "/root/part"}, nil, ""},
	} {
		own, _ := c.calls.Conversation("")
		if child, _ := c.sight.Asker(own, c.calls, children); child.ID != c.want {
			t.Errorf("%+v with %v names %q, not %q", c.sight, c.calls, child.ID, c.want)
		}
	}
}
