package tui

import (
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/acptest/mock"
	"battlelab/acp/session"
	"battlelab/tui/pane/panetest"
)

// loop stands in for the event loop. A panic that reaches it ends the test binary, as it would the workbench.
type loop struct {
	*model
	t       *testing.T
	results chan tea.Msg
}

func newLoop(t *testing.T) loop {
	l := loop{demoModel(t), t, make(chan tea.Msg)}
	l.sessions.Redactor.Add(madeUpSecret)
	l.run(l.Init())
	l.step(tea.WindowSizeMsg{Width: 200, Height: 40})
	l.shows("idle")
	return l
}

func (l loop) run(cmds ...tea.Cmd) {
	for _, cmd := range cmds {
		if cmd != nil {
			go func() {
				select {
				case l.results <- cmd():
				case <-l.t.Context().Done():
				}
			}()
		}
	}
}

func (l loop) step(msg tea.Msg) {
	batch, _ := msg.(tea.BatchMsg)
	_, cmd := l.Update(msg)
	l.run(append(batch, cmd)...)
}

func (l loop) shows(text string) {
	l.t.Helper()
	for deadline := time.After(mock.Patience); !strings.Contains(l.View().Content, text) || l.input.holds > 0; {
		select {
		case msg := <-l.results:
			l.step(msg)
		case <-deadline:
			l.t.Fatalf("the screen never showed %q:\n%s", text, l.View().Content)
		}
	}
}

func (l loop) first() *session.Session { return must(l.sessions.Open(l.desk.Rows()[0].ID)) }

// stillWorks checks that keys reach the session's tab, and that its news reaches the screen.
func (l loop) stillWorks(s *session.Session) {
	l.t.Helper()
	l.run(l.toDesk(func() tea.Cmd { return l.desk.Open(s.ID()) }))
	l.shows("Message Demo")
	l.step(tea.PasteMsg{Content: "still here"})
	l.step(panetest.Key("enter"))
	if err := l.sessions.Rename(s.ID(), "Survivor"); err != nil {
		l.t.Fatal(err)
	}
	l.shows("Survivor")
	if entries := s.Entries(); len(entries) == 0 && len(s.Status().Queue) == 0 {
		l.t.Error("the message was not sent")
	}
}

func TestAnArchivedSessionReopensWhole(t *testing.T) {
	l := newLoop(t)
	s := l.first() // kept in use, so the same one is opened again
	l.stillWorks(s)
	l.shows("still here")
	if err := l.sessions.Archive(t.Context(), s.ID()); err != nil {
		t.Fatal(err)
	}
	l.run(l.desk.Archived(s.ID()), l.desk.Open(s.ID()))
	l.shows("still here")
}

func TestNothingWakesAnIdleWorkbench(t *testing.T) {
	l := newLoop(t)
	s := l.first()
	l.stillWorks(s)
	s.Cancel()
	s.Stop()
	l.shows("detached")
	// What is under way may end first. A timer that ticks by the second, or faster, never leaves this long a gap.
	const gap = 1500 * time.Millisecond
	for deadline := time.After(mock.Patience / 3); ; {
		select {
		case msg := <-l.results:
			l.step(msg)
		case <-time.After(gap):
			return
		case <-deadline:
			t.Fatal("messages keep coming though nothing moves")
		}
	}
}
