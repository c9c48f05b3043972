package lesson_test

import (
	"fmt"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/acptest/endpoint"
	"battlelab/acp/crew/learning"
	"battlelab/store/lessons"
	"battlelab/tui/lesson"
	"battlelab/tui/pane"
	"battlelab/tui/pane/panetest"
)

type scene struct {
	*panetest.Driver
	t    *testing.T
	home *endpoint.Home
}

func newScene(t *testing.T, proposals ...lessons.Proposal) *scene {
	s := &scene{panetest.New(t), t, endpoint.NewHome(t, "")}
	for _, proposal := range proposals {
		s.record(proposal)
	}
	return s
}

func (s *scene) record(proposal lessons.Proposal) {
	_, err := lessons.Change(s.home.Sessions.Registry(), "go", "/shop", func(book *lessons.Book) error {
		book.Record(lessons.Pass{Sessions: 1}, proposal)
		return nil
	})
	if err != nil {
		s.t.Fatal(err)
	}
}

// drawing runs a command as the workbench does, which draws after each message.
func (s *scene) drawing(cmd tea.Cmd) {
	for cmd != nil {
		s.Screen()
		cmd = cmd().(pane.Then)()
	}
}

func (s *scene) open(number int) {
	s.drawing(lesson.Open(s, learning.New(s.home.Assistant), "go", "/shop", number))
}

func (s *scene) carries(count int) {
	s.t.Helper()
	if got, err := lessons.Carried(s.home.Sessions.Registry(), "go", "/shop"); err != nil || strings.Count(got, "\n- ") != count {
		s.t.Fatalf("a launch carries %q, %v; want %d lessons", got, err, count)
	}
}

func TestADiffIsSeenOnlyOnceItsEndHasBeenOnScreen(t *testing.T) {
	var long lessons.Proposal
	for i := range 15 {
		long.Add = append(long.Add, fmt.Sprintf("Lesson %d.", i))
	}
	s := newScene(t, long)
	s.open(1)
	s.Sees("New.", "+ Lesson 0.", "scrolls")
	s.Lacks("Lesson 14.")
	s.Press("esc")
	s.carries(0)
	s.open(1)
	s.drawing(pane.Dispatch(s, s.Dialogs[0], panetest.Key("pgdown")))
	s.Sees("+ Lesson 14.")
	s.carries(15)
}

func TestRevertingAndWhatConflicts(t *testing.T) {
	s := newScene(t, lessons.Proposal{Add: []string{"Use npm."}}, lessons.Proposal{Add: []string{"Be brief.", "Use [secret]."}})
	s.open(2)
	s.Sees("1 added, 1 refused", "seemed to hold a secret", "Use npm. (not carried yet)")
	s.carries(1)
	s.Press("esc")

	s.open(1)
	s.carries(2)
	s.record(lessons.Proposal{Replace: []lessons.Lesson{{ID: 1, Text: "Use pnpm."}}}) // in another window
	s.Press("r", "down", "enter")
	s.Sees("Pass 3 has since changed “Use npm.” to “Use pnpm.”")
	s.Press("esc", "esc")
	s.carries(2)

	s.open(3)
	s.Sees("- Use npm.\n+ Use pnpm.")
	s.Press("r", "down", "enter")
	s.open(1)
	s.Press("r", "enter")
	s.carries(2)
	s.Press("r", "down", "enter")
	s.carries(1)
	s.open(1)
	s.Sees("Reverted:")
}
