package consult_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/acptest/endpoint"
	"battlelab/acp/assist"
	"battlelab/tui/consult"
	"battlelab/tui/pane"
	"battlelab/tui/pane/panetest"
)

var greeting = assist.Declare(assist.Prompt{ID: "greeting", Label: "Greeting", Default: "Greet.", Shape: `{"ok": true}`})

type scene struct {
	*panetest.Driver
	home *endpoint.Home
	done int
}

func newScene(t *testing.T) *scene {
	s := &scene{Driver: panetest.New(t), home: endpoint.NewHome(t, "")}
	s.Width, s.Height = 74, 19 // a dialog's room at 80x24
	return s
}

func (s *scene) start(work func(context.Context) error) tea.Cmd {
	return consult.Run(s, s.home.Assistant, "Greeting", func(ctx context.Context) (int, error) { return 1, work(ctx) }, func(n int) tea.Cmd {
		s.done += n
		return nil
	})
}

func (s *scene) greet(ctx context.Context) error {
	_, err := assist.Ask[struct{ OK bool }](ctx, s.home.Assistant, greeting, "hello")
	return err
}

func (s *scene) ends(t *testing.T, done, calls int) {
	t.Helper()
	if s.done != done || len(s.home.Calls()) != calls || len(s.Dialogs) > 0 {
		t.Fatalf("done %d times after %d calls, want %d after %d, with no dialog:\n%s", s.done, len(s.home.Calls()), done, calls, s.Screen())
	}
}

func TestProgressShowsUntilTheUserLeaves(t *testing.T) {
	for _, leave := range []func(*scene){
		func(s *scene) { s.Press("esc") },
		func(s *scene) { pane.Leave(s.Dialogs[0], func() tea.Cmd { return nil }) },
	} {
		s := newScene(t)
		batch := s.start(func(ctx context.Context) error {
			assist.Report(ctx, "Asking \x1b[2Jsomeone")
			<-ctx.Done()
			return nil // a result that comes too late
		})().(tea.BatchMsg)
		result := make(chan tea.Msg)
		go func() { result <- batch[0]() }()
		tick := batch[1]
		for !strings.Contains(s.Screen(), "Asking someone") {
			tick = tick().(pane.Then)()
		}
		s.Sees("esc cancels")
		leave(s)
		s.Run((<-result).(pane.Then)())
		if msg := tick(); msg != nil {
			t.Errorf("a closed dialog still ticks: %T", msg)
		}
		s.ends(t, 0, 0)
	}
}

func TestALongFailureCanBeReadToItsEnd(t *testing.T) {
	s := newScene(t)
	s.Run(s.start(func(context.Context) error { return errors.New("first " + strings.Repeat("word ", 400) + "last") }))
	s.Sees("first", "pgdown scrolls")
	s.Press("pgdown")
	s.Sees("last")
	s.Press("esc")
	s.ends(t, 0, 0)
}

func TestTheFirstUseExplainsAsksSavesAndRetries(t *testing.T) {
	s := newScene(t)
	s.home.Configure("# mine\n")
	s.Run(s.start(s.greet))
	s.Sees("nothing has been sent", "masked", "( ) An OpenAI-compatible endpoint")
	s.Press("enter")
	s.Lacks("(•)")
	s.Press("esc")
	s.ends(t, 0, 0)

	s.Run(s.start(s.greet))
	s.Press(strings.Fields(strings.Repeat("right ", 9) + "tab")...)
	s.Type(s.home.URL)
	s.Press("enter")
	s.Sees("Save and use 127.0.0.1:")
	s.Press("enter") // a second press agrees to nothing
	if saved, _ := os.ReadFile(s.home.Sessions.Paths.Settings); string(saved) != "# mine\n" || len(s.home.Calls()) > 0 {
		t.Fatalf("before agreeing: %d calls, and the settings are %q", len(s.home.Calls()), saved)
	}
	s.Press("enter", "down", "enter")
	s.ends(t, 1, 1)
	s.Run(s.start(s.greet))
	s.ends(t, 2, 2)
}
