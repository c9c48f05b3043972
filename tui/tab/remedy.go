package tab

import (
	"errors"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/harness"
	"battlelab/acp/session"
	"battlelab/tui/badge"
	"battlelab/tui/job"
	"battlelab/tui/keys"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

var (
	runRemedy  = keys.Declare("session.run_remedy", "Install or sign in", "prefix I")
	copyRemedy = keys.Declare("session.copy_remedy", "Copy install or sign-in command", "prefix c")
)

// remedy is what would make the harness ready. Its command is "" if none is known.
func (t *Tab) remedy() job.Remedy {
	remedy := job.Remedy{Harness: t.Status.Harness, Command: t.Status.SignIn}
	if problem, ok := errors.AsType[*harness.NotReady](t.Status.Problem); ok {
		remedy.Command = problem.Command
	}
	return remedy
}

func (t *Tab) remedyActions() []keys.Binding {
	remedy := t.remedy()
	if remedy.Command == "" {
		return nil
	}
	next := "Then the session starts again."
	if n := len(t.Status.Queue); n > 0 {
		next = "Then the session starts again, and sends its " + text.Count(n, "queued message") + "."
	}
	return []keys.Binding{
		runRemedy.Call(func() { remedy.Offer(t.Host, t.Sessions, next, t.carryOn) }),
		copyRemedy.Do(func() tea.Cmd { return t.Host.Copy(remedy.Command) }),
	}
}

// carryOn starts a new process, since a harness reads its login when it starts.
func (t *Tab) carryOn() tea.Cmd {
	t.Session.Stop()
	t.Session.Start(session.Choices{})
	t.Session.ResumeQueue()
	return nil
}

// problem is the box that says why the session failed, or that it needs a sign-in.
func (t *Tab) problem(width int) []string {
	inner, remedy := width-2*text.BoxMargin, t.remedy()
	words, hints := t.Status.Harness.Name+" needs you to sign in:", ""
	if t.Status.Problem != nil {
		words, _ = strings.CutSuffix(t.Status.Problem.Error(), remedy.Command)
		hints = text.Hint(start.Key(), "try again")
	}
	lines := text.Wrap(words, inner, theme.Plain)
	if remedy.Command != "" {
		lines = append(append(lines, ""), text.Wrap(remedy.Command, inner, theme.Accent)...)
		hints = text.Join(text.Hint(runRemedy.Key(), remedy.Verb()), hints)
		if all := text.Join(hints, text.Hint(copyRemedy.Key(), "copy")); text.Width(all) <= inner-2 {
			hints = all
		}
	}
	return text.Box(badge.Of(t.Status, false).String(), hints, lines, width, theme.Bad)
}
