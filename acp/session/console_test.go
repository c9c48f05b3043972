package session_test

import (
	"slices"
	"strings"
	"testing"

	"battlelab/acp/acptest/mock"
	"battlelab/acp/harness"
	"battlelab/acp/session"
	"battlelab/acp/terminal"
)

// inTerminal launches a shell script, which gives no sign of its state, in a workbench.
func inTerminal(t *testing.T, script string) *tab {
	return newWindow(t, asWindow, func(c *session.Config) {
		c.Catalog = append(c.Catalog, harness.Harness{ID: "script", Name: "Script", Terminal: []string{"/bin/sh", "-c", script}})
	}).launch("script", session.Choices{})
}

func shows(t *testing.T, screen *terminal.Terminal, line string) {
	t.Helper()
	mock.Eventually(t, "the screen shows "+line, func() bool {
		return slices.ContainsFunc(screen.Text(), func(shown string) bool { return strings.Contains(shown, line) })
	})
}

func TestOnlyTheUsersOwnKeySendsToAProgramWhoseStateIsUnknown(t *testing.T) {
	s := inTerminal(t, `echo ready; while read -r line; do echo "got <$line>"; done`)
	screen := s.reaches(session.Unknown).Screen
	s.send("automatic")
	pressed := session.Typed("by hand")
	pressed.Pressed = true
	must(t, s.Send(pressed))
	shows(t, screen, "got <by hand>")
	s.until("the other message waits", func() bool { return strings.Contains(s.Status().Waiting, "only your own key") })
	lacks(t, strings.Join(screen.Text(), "\n"), "automatic")

	s.SendNow(s.Status().Queue[0].ID)
	shows(t, screen, "got <automatic>")
}

func TestAProgramThatFailsLeavesItsScreenAndOneThatQuitsIsDetached(t *testing.T) {
	failed := inTerminal(t, "echo no such option; exit 3")
	failed.fails("exit status 3")
	shows(t, failed.Status().Screen, "no such option")

	quit := inTerminal(t, "exit 0")
	quit.until("it has ended", func() bool { return !quit.Status().State.Live() })
	equal(t, quit.Status().State, session.Detached)
}

func TestACommandInAPaneEndsWithTheManager(t *testing.T) {
	w := newWindow(t)
	job, err := w.RunCommand(w.Paths.Home, "echo "+secret+"; exec /bin/sleep 600", 80, 24)
	must(t, err)
	shows(t, job, "[secret]")
	must(t, w.Close())
	equal(t, mock.Alive(job.Trace().Pid), false)
}
