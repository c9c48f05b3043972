package form_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"battlelab/tui/keys"
	"battlelab/tui/pane/panetest"
	"battlelab/tui/widget/editor"
	"battlelab/tui/widget/form"
)

type sample struct {
	*panetest.Driver
	form               *form.Form
	fields             []*form.Field
	name, notes, token *editor.Editor
	stage, agent       *form.Choice
	checks             *form.Checklist
	dry                form.Toggle
}

func newSample(t *testing.T) *sample {
	s := &sample{
		Driver: panetest.New(t),
		name:   form.Text(editor.Options{SingleLine: true, Limit: 5}, ""),
		notes:  form.Text(editor.Options{}, "one\ntwo"),
		token:  form.Text(editor.Options{SingleLine: true, Masked: true}, ""),
		stage:  form.NewChoice(form.Labels("dev", "qa", "prod"), 1),
		agent:  form.NewChoice([]form.Option{{Label: "claude", Note: "ready"}, {Label: "codex"}}, form.None),
		checks: form.NewChecklist([]form.Option{{Label: "lint", Note: "slow"}, {Label: "test"}}, 1),
		dry:    form.NewToggle("change nothing", false),
	}
	s.fields = []*form.Field{
		{Label: "Name", Required: true, Help: "Keep it short", Input: s.name},
		{Label: "Notes", Note: "from library", Input: s.notes},
		{Label: "Stage", Input: s.stage},
		{Label: "Checks", Input: s.checks},
		{Label: "Dry run", Input: s.dry},
		{Label: "Agent", Input: s.agent},
		{Label: "Token", Input: s.token},
		{Label: "Host", Error: "no such variable"},
	}
	s.form = form.New(s.fields...)
	s.Pane, s.Height = s.form, 40
	return s
}

func want[T comparable](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Fatalf("%s = %v, want %v", what, got, wanted)
	}
}

func (s *sample) clickOn(label string) {
	for y, line := range strings.Split(s.Screen(), "\n") {
		if before, _, found := strings.Cut(line, label); found {
			s.Send(tea.MouseClickMsg{X: len([]rune(before)), Y: y, Button: tea.MouseLeft})
			return
		}
	}
}

func TestFillingEveryKindOfField(t *testing.T) {
	s := newSample(t)
	s.Sees("▌ Name *", "Keep it short", "Notes  from library", "(•) qa", "[x] test", "✗ no such variable")
	s.Type("Ada")
	s.Press("tab", "ctrl+j")
	s.Send(tea.PasteMsg{Content: "three"})
	s.Press("tab", "right", "right", "tab", "space", "tab", "space", "tab", "down", "tab")
	s.Type("hunter2")
	t.Log("\n" + s.Screen())

	s.Lacks("hunter2")
	want(t, "name", s.name.Text(), "Ada")
	want(t, "notes", s.notes.Text(), "one\ntwo\nthree")
	want(t, "stage", s.stage.Selected(), 2)
	want(t, "checks", slices.Equal(s.checks.Ticked(), []int{0, 1}), true)
	want(t, "dry run", s.dry.On(), true)
	want(t, "agent", s.agent.Selected(), 1)
	want(t, "token", s.token.Text(), "hunter2")
}

func TestMoving(t *testing.T) {
	s := newSample(t)
	for i, step := range []struct {
		key   string
		field int
	}{
		{"up", 0}, {"shift+tab", 7}, {"x", 7}, {"down", 7}, {"tab", 0},
		{"down", 1}, {"up", 1}, {"down", 1}, {"down", 2},
		{"down", 3}, {"down", 3}, {"down", 4},
		{"down", 5}, {"down", 5}, {"down", 5},
	} {
		s.Press(step.key)
		want(t, fmt.Sprintf("the focus after step %d", i), s.form.Focused(), step.field)
	}
	want(t, "a choice that was arrowed past", s.stage.Selected(), 1)
}

func TestOnlyAChoiceThatStartedEmptyCanBeEmptied(t *testing.T) {
	s := newSample(t)
	s.form.Focus(2)
	s.Press("backspace")
	want(t, "stage", s.stage.Selected(), 1)
	s.form.Focus(5)
	s.Press("space")
	want(t, "agent", s.agent.Selected(), 0)
	s.Press("backspace")
	want(t, "agent", s.agent.Selected(), form.None)
}

func TestLeavesTheOwnersKeysAlone(t *testing.T) {
	s := newSample(t)
	for i := range s.fields {
		s.form.Focus(i)
		for _, name := range []string{"enter", "esc", "ctrl+s"} {
			_, bound := keys.Find(s.form.Bindings(), panetest.Key(name))
			want(t, name+" is bound", bound, false)
		}
	}
}

func TestErrorsReplaceHelp(t *testing.T) {
	s := newSample(t)
	s.fields[0].Error = "that name is taken"
	s.Sees("✗ that name is taken")
	s.Lacks("Keep it short")
	s.Type("abcdef")
	s.Sees("the limit is 5")
}

func TestClicking(t *testing.T) {
	s := newSample(t)
	for _, label := range []string{"prod", "lint", "codex", "Dry run"} {
		s.clickOn(label)
	}
	want(t, "focus", s.form.Focused(), 4)
	want(t, "stage", s.stage.Selected(), 2)
	want(t, "checks", len(s.checks.Ticked()), 2)
	want(t, "agent", s.agent.Selected(), 1)
	want(t, "dry run, after a click on its label", s.dry.On(), false)

	s.Height = 7
	s.form.Focus(6)
	s.clickOn("claude")
	want(t, "agent, in a scrolled form", s.agent.Selected(), 0)
}

func TestTheFocusStaysInViewAtAnySize(t *testing.T) {
	s := newSample(t)
	for s.Height = 1; s.Height < 30; s.Height++ {
		for _, s.Width = range []int{1, 3, 12, 80} {
			for _, field := range s.fields {
				if s.Width > 3 {
					s.Sees("▌ " + field.Label)
				}
				if frame := s.form.View(s.Width, s.Height); frame.Cursor != nil && frame.Cursor.Y >= len(frame.Lines) {
					t.Fatalf("the cursor is below the form:\n%s", s.Screen())
				}
				s.Press("tab")
			}
		}
	}
	s.Height = 7
	s.form.Focus(4)
	s.Sees("↑ 3 more · ↓ 3 more")
}

func TestALongChoiceScrolls(t *testing.T) {
	d := panetest.New(t)
	var labels []string
	for i := range 30 {
		labels = append(labels, fmt.Sprint("model-", i+1))
	}
	d.Pane = form.New(&form.Field{Label: "Model", Input: form.NewChoice(form.Labels(labels...), 19)})
	d.Press("down")
	d.Sees("(•) model-21", "21 of 30")
}

func TestHeightIsEnoughToShowAll(t *testing.T) {
	d := panetest.New(t)
	f := form.New(&form.Field{Label: "Host", Error: "there is no such variable; create it"})
	d.Pane, d.Width, d.Height = f, 30, f.Height(30, 20)
	d.Sees("create it")
}

func TestNoFields(t *testing.T) {
	d := panetest.New(t)
	d.Pane = form.New()
	d.Press("tab", "down", "x")
	want(t, "screen", d.Screen(), "")
}
