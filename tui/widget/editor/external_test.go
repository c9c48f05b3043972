package editor

import (
	"io"
	"os"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"battlelab/tui/pane"
)

// program runs one command, and quits when nothing more follows from it.
type program struct{ start tea.Cmd }

func (p program) Init() tea.Cmd  { return p.start }
func (p program) View() tea.View { return tea.View{} }

func (p program) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	then, ok := msg.(pane.Then)
	if !ok {
		return p, nil
	}
	if next := then(); next != nil {
		return p, next
	}
	return p, tea.Quit
}

func TestExternal(t *testing.T) {
	for _, test := range []struct{ visual, want, notice string }{
		{`echo " and more" >>`, "draft and more|", ""},
		{`mode() { m=$(ls -l "$1" | cut -c1-10); echo "$m" > "$1"; }; mode`, "-rw-------|", ""},
		{"true", "dr|aft", ""},
		{`spoil() { echo spoilt > "$1"; return 3; }; spoil`, "dr|aft", "exit status 3"},
		{"rm", "dr|aft", "cannot read"},
	} {
		dir := t.TempDir()
		t.Setenv("TMPDIR", dir)
		t.Setenv("VISUAL", test.visual)
		e, d := open(t, Options{}, "dr|aft")
		if _, err := tea.NewProgram(program{External(d, e)}, tea.WithInput(strings.NewReader("")), tea.WithOutput(io.Discard)).Run(); err != nil {
			t.Fatal(err)
		}
		wantText(t, e, test.want)
		if left, _ := os.ReadDir(dir); len(left) > 0 || !strings.Contains(d.Notice, test.notice) {
			t.Errorf("%s left %v and said %q", test.visual, left, d.Notice)
		}
	}
}

func TestAMaskedTextIsNotWrittenOut(t *testing.T) {
	e, d := open(t, Options{Masked: true}, "secret")
	if External(d, e) != nil || d.Notice == "" {
		t.Error("the editor was not refused aloud")
	}
}
