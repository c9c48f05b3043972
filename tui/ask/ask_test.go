package ask_test

import (
	"fmt"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/transcript"
	"battlelab/tui/ask"
	"battlelab/tui/pane/panetest"
)

type answers struct{ given string }

func (a *answers) Choose(_ int, answer transcript.Answer, reason string) error {
	a.given = strings.TrimSpace(answer.ID + " " + reason)
	return nil
}

func (a *answers) Submit(_ int, filled transcript.Filled) error {
	a.given = fmt.Sprint(filled)
	return nil
}

func (a *answers) Decline(int) error {
	a.given = "declined"
	return nil
}

func show(t testing.TB, request transcript.Request) (*panetest.Driver, *ask.Card, *answers) {
	d, to := panetest.New(t), &answers{}
	card := ask.New(d, request, "/src", to, func() {})
	d.Pane, card.Focused = card, true
	return d, card, to
}

func permission(command string, kinds ...transcript.AnswerKind) transcript.Request {
	request := transcript.Request{Call: transcript.ToolUpdate{Tool: transcript.Tool{Command: command}, Output: new("")}}
	for _, kind := range kinds {
		request.Answers = append(request.Answers, transcript.Answer{ID: string(kind), Name: string(kind), Kind: kind})
	}
	return request
}

func TestEnterNeverGivesALastingAnswer(t *testing.T) {
	for want, kinds := range map[string][]transcript.AnswerKind{
		"allow_once":  {transcript.AllowAlways, transcript.AllowOnce, transcript.RejectOnce},
		"reject_once": {transcript.AllowAlways, transcript.RejectOnce},
		"":            {transcript.AllowAlways, transcript.RejectAlways},
	} {
		d, _, to := show(t, permission("ls", kinds...))
		if d.Press("enter"); to.given != want {
			t.Errorf("with %v, Enter gave %q, want %q", kinds, to.given, want)
		}
	}
}

func TestALongCommandSaysThatThereIsMoreAndScrollsToItsEnd(t *testing.T) {
	d, _, _ := show(t, permission(strings.Repeat("echo fine\n", 30)+"rm -r build", transcript.AllowOnce))
	d.Sees("of 31", "allow_once")
	d.Lacks("rm -r build")
	d.Press("pgdown")
	d.Sees("rm -r build", "allow_once")
}

func TestEveryLineOfSeveralChangesCanBeRead(t *testing.T) {
	request := edit("", numbered("first %d.\n", 30))
	request.Call.Diffs = append(request.Call.Diffs, transcript.Diff{Path: "/src/same.go"}, transcript.Diff{Path: "/src/b.go", Old: numbered("second %d.\n", 30)})
	d, _, _ := show(t, request)
	d.Sees("of 63")
	var read string
	for range 5 {
		read += d.Screen()
		d.Press("pgdown")
	}
	for want := range strings.Lines("a.go\nsame.go\nb.go\n" + numbered("+ first %d.\n", 30) + numbered("- second %d.\n", 30)) {
		if !strings.Contains(read, strings.TrimSpace(want)) {
			t.Errorf("never saw %q", want)
		}
	}
}

func TestAClickAnswersOnlyACardThatHasTheFocus(t *testing.T) {
	d, card, to := show(t, permission("ls", transcript.AllowOnce))
	click := tea.MouseClickMsg{X: 5, Y: 3, Button: tea.MouseLeft}
	card.Focused = false
	if d.Send(click); to.given != "" {
		t.Fatalf("the first click gave %q", to.given)
	}
	card.Focused = true
	if d.Send(click); to.given != "allow_once" {
		t.Errorf("the second click gave %q", to.given)
	}
}

func TestAFormGivesEachFieldsValue(t *testing.T) {
	colours := []transcript.Choice{{Value: "r", Name: "Red"}, {Value: "b", Name: "Blue"}}
	d, _, to := show(t, transcript.Request{Form: &transcript.Form{Message: "Paint?", Fields: []transcript.Field{
		{Name: "all", Title: "All", Type: transcript.ListField, Choices: colours, Default: []string{"b"}},
		{Name: "note", Title: "Note", Type: transcript.TextField},
		{Name: "one", Title: "One", Type: transcript.TextField, Choices: colours, Required: true},
	}}})
	d.Press("space", "enter")
	d.Type("matt")
	d.Press("enter", "right", "enter")
	if want := "map[all:[r b] note:[matt] one:[b]]"; to.given != want {
		t.Errorf("the form gave %s, want %s", to.given, want)
	}
}
