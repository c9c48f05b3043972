package tree

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/harness"
	"battlelab/acp/session"
	"battlelab/store/transcript"
	"battlelab/tui/pane"
	"battlelab/tui/pane/panetest"
)

// scene hands updates to the dialog on top itself, since the driver would follow a child for ever.
type scene struct {
	*panetest.Driver
	stopped string
}

func open(t *testing.T, children ...transcript.Child) *scene {
	s := &scene{Driver: panetest.New(t)}
	Source{
		Host: s.Driver, Status: &session.Status{Harness: &harness.Harness{Name: "Mock"}, Tree: children},
		Stop:   func(id string) { s.stopped = id },
		Follow: func(string) func(context.Context) (session.ChildUpdate, error) { return nil },
	}.Open(children[0])
	return s
}

func (s *scene) top() *viewer { return s.Dialogs[len(s.Dialogs)-1].(*viewer) }

// opens gives some input, and reports the title of the dialog then on top, which it closes.
func (s *scene) opens(input ...tea.Msg) string {
	for _, msg := range input {
		s.Screen()
		pane.Dispatch(s, s.Dialogs[len(s.Dialogs)-1], msg)
	}
	defer s.Press("esc")
	return s.top().Title()
}

func numbered(from, to int) string {
	var lines strings.Builder
	for i := from; i <= to; i++ {
		fmt.Fprintf(&lines, "line %d.\n", i)
	}
	return lines.String()
}

func TestOutputIsFollowedUnlessScrolled(t *testing.T) {
	s := open(t, transcript.Child{ID: "dev", Kind: transcript.ChildShell, Status: transcript.InProgress, Stoppable: true})
	s.top().apply(session.ChildUpdate{})
	s.Sees("running", "No output yet.")
	s.top().apply(session.ChildUpdate{Output: numbered(1, 100)})
	s.Sees("line 100.")
	s.top().apply(session.ChildUpdate{Output: numbered(50, 200)})
	s.Sees("line 200.")

	s.Press("pgup")
	before := s.Screen()
	if s.top().apply(session.ChildUpdate{Output: numbered(150, 300)}); s.Screen() != before {
		t.Errorf("the output moved under the reader:\n%s", s.Screen())
	}
	s.Press("end", "ctrl+x")
	s.Sees("line 300.")
	if s.stopped != "dev" {
		t.Errorf("stopped %q, want dev", s.stopped)
	}
}

func TestAProblemIsShown(t *testing.T) {
	s := open(t, transcript.Child{ID: "old", Status: transcript.Completed})
	s.top().apply(session.ChildUpdate{Problem: errors.New("it was not kept")})
	s.Sees("done", "it was not kept")
}

func TestAWorkflowListsItsAgentsByPhase(t *testing.T) {
	s := open(t,
		transcript.Child{ID: "flow", Kind: transcript.ChildWorkflow, Phase: "Check", Status: transcript.InProgress},
		transcript.Child{ID: "a", Parent: "flow", Phase: "Build", Title: "Server", Status: transcript.Completed},
		transcript.Child{ID: "b", Parent: "flow", Phase: "Check", Title: "Lint", Status: transcript.InProgress},
		transcript.Child{ID: "c", Parent: "flow", Phase: "Build", Title: "Client", Status: transcript.Failed},
	)
	s.Sees("running · Check", "Build  ✓ Server", "       ✗ Client", "Check  ● Lint")
	if got := s.opens(panetest.Key("down"), panetest.Key("enter")); got != "Client" {
		t.Errorf("the keys opened %q, want Client", got)
	}
	if got := s.opens(tea.MouseClickMsg{X: 12, Y: 4, Button: tea.MouseLeft}); got != "Lint" {
		t.Errorf("the click opened %q, want Lint", got)
	}
}

func TestACallListsAndOpensWhatItStarted(t *testing.T) {
	s := open(t,
		transcript.Child{ID: "boss", Status: transcript.InProgress},
		transcript.Child{ID: "a", Parent: "boss", Call: "call", Title: "Left", Status: transcript.Completed, Tokens: 500},
		transcript.Child{ID: "b", Parent: "boss", Call: "call", Title: "Right", Status: transcript.InProgress},
	)
	s.top().apply(session.ChildUpdate{Entries: []transcript.Entry{
		{Kind: transcript.KindTool, Text: "Both began.", Tool: &transcript.Tool{ID: "call", Title: "Fan out", Status: transcript.Completed}},
	}})
	s.Sees("Fan out", "✓ Left  500 tok", "● Right")
	at := tea.Mouse{X: 8, Y: 3, Button: tea.MouseLeft}
	if got := s.opens(tea.MouseClickMsg(at), tea.MouseReleaseMsg(at)); got != "Left" {
		t.Errorf("the click opened %q, want Left", got)
	}
	if got := s.opens(panetest.Key("enter"), panetest.Key("down"), panetest.Key("enter")); got != "Right" {
		t.Errorf("the keys opened %q, want Right", got)
	}
	s.Press("space")
	s.Sees("Both began.", "● Right")
}

func TestClosingEndsTheFollowing(t *testing.T) {
	driver, asked := panetest.New(t), 0
	next := func(ctx context.Context) (session.ChildUpdate, error) {
		if asked++; asked == 2 {
			driver.Press("esc")
		}
		if asked > 2 {
			t.Fatal("the child is still followed")
		}
		return session.ChildUpdate{Output: fmt.Sprint(asked)}, ctx.Err()
	}
	driver.Run(Source{
		Host: driver, Status: &session.Status{},
		Follow: func(string) func(context.Context) (session.ChildUpdate, error) { return next },
	}.Open(transcript.Child{ID: "one"}))
	if asked != 2 || len(driver.Dialogs) > 0 {
		t.Errorf("asked %d times, with %d dialogs left", asked, len(driver.Dialogs))
	}
}
