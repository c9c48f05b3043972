package session_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"battlelab/acp"
	"battlelab/acp/acptest/mock"
	"battlelab/acp/session"
	"battlelab/store/registry"
)

func explode() { panic("broke on " + secret) }

func (w *window) loggedPanic() {
	mock.Eventually(w.t, "the stack is logged", func() bool {
		log, _ := os.ReadFile(filepath.Join(w.Paths.State, "logs", "panics.log"))
		return strings.Contains(string(log), "session_test.explode")
	})
	lacks(w.t, w.onDisk(), secret)
}

func TestAPanicUnderASessionsLockFailsOnlyThatSession(t *testing.T) {
	w := newWindow(t)
	s, agent := w.working()
	other, bystander := w.working()
	agent.Say("So far.")
	agent.Sync()
	s.Spawn(explode)
	s.fails("battlelab itself failed: broke on [secret]", "panics.log")
	equal(t, mock.Alive(agent.PID), false)
	w.loggedPanic()

	bystander.Say("Done.")
	bystander.EndTurn("end_turn")
	other.until("its turn ends", func() bool { return other.status.LastTurn != nil })
	other.shows(oneTurn...)
	equal(t, w.another().open(s.ID()).Entries()[1].Text, "So far.")
}

func TestAPanicInAStartLetsGoOfTheSession(t *testing.T) {
	var mended atomic.Bool
	w := newWindow(t, func(c *session.Config) {
		c.Servers = func(registry.Session) []acp.Server {
			if !mended.Load() {
				explode()
			}
			return nil
		}
	})
	s := w.launch("mock", session.Choices{})
	s.fails("battlelab itself failed: broke on [secret]")
	w.loggedPanic()

	mended.Store(true)
	s.Start(session.Choices{})
	w.program.Accept().Open()
	s.reaches(session.Idle)
}

func TestAPanicInAWatcherEndsItsProgramAndKeepsTheQueue(t *testing.T) {
	s := inTerminal(t, "echo ready; exec /bin/sleep 600")
	screen := s.reaches(session.Unknown).Screen
	s.BreakWatcher()
	mock.Eventually(t, "it has ended", func() bool { return !s.Status().State.Live() })
	s.fails("battlelab itself failed: send on closed channel")
	equal(t, mock.Alive(screen.Trace().Pid), false)
	contains(t, strings.Join(s.queue(), "\n"), "second (paused)")
}
