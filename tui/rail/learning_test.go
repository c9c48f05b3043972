package rail_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/lessons"
	"battlelab/tui/rail"
)

func learnt(project string, passes int) lessons.Book {
	book := lessons.Book{Kit: "go", Project: project}
	for i := range passes {
		at := morning.Add(time.Duration(i-passes) * time.Minute)
		book.Passes = append(book.Passes, lessons.Pass{Number: i + 1, At: at, Seen: true, Edits: []lessons.Edit{{New: "a"}, {Old: "b", New: "c"}}})
	}
	return book
}

func learningScene(t testing.TB) *scene {
	s := newScene(t, status("Fix", "/shop", time.Minute), status("Old", "/shop", time.Hour, archived),
		status("Ancient", "/shop", 90*day, archived), status("Post", "/blog", 2*time.Hour), status("Gone", "/attic", 90*day, archived))
	s.OnLearning(func(project string) tea.Cmd { s.opened = "run " + project; return nil },
		func(project string, pass rail.PassID) tea.Cmd { s.opened = fmt.Sprint(project, pass); return nil })
	s.SetFocused(true)
	return s
}

func (s *scene) hasOpened(want string) {
	s.t.Helper()
	if s.opened != want {
		s.t.Errorf("opened %q; want %q", s.opened, want)
	}
}

func TestWhereTheSelfLearningFoldIs(t *testing.T) {
	s := learningScene(t)
	s.Lacks("Self-learning")
	attic := learnt("/attic", 1)
	s.SetLearning([]lessons.Book{learnt("/shop", 2), learnt("/blog", 0), attic}, false)
	s.reads("Archived (1) ▸ Self-learning (2) blog")
	if s.Lacks("attic"); strings.Count(s.Screen(), "Self-learning") != 1 {
		t.Error(s.Screen())
	}
	attic.Passes[0].Seen = false
	s.SetLearning([]lessons.Book{attic}, true)
	s.reads("Archived (1) ▸ Self-learning blog")
	s.reads("▸ Self-learning attic ▸ Self-learning (1) new")
	s.Type("fix")
	s.Lacks("Self-learning")
}

func TestPassesAreListedOpenedAndRun(t *testing.T) {
	s := learningScene(t)
	book := learnt("/shop", 3)
	book.Passes[0].Reverted, book.Passes[2].Seen = true, false
	s.SetLearning([]lessons.Book{book}, false)
	s.Press("down", "enter", "down", "down", "enter")
	s.reads("1 older in the Logbook ›▾ Self-learning (3) new ctrl+l run now go #3 new 1 added, 1 changed go #2 08:58 1 added, 1 changed go #1 reverted")
	s.Press("ctrl+l")
	s.hasOpened("run /shop")
	s.Press("down", "down")
	s.SetLearning([]lessons.Book{learnt("/shop", 5)}, false)
	s.Press("enter")
	s.hasOpened("/shop{go 2}")

	s.Send(tea.MouseClickMsg{X: 5, Y: slices.IndexFunc(strings.Split(s.Screen(), "\n"), func(line string) bool { return strings.Contains(line, "run now") })})
	s.hasOpened("run /shop")
	s.Width = 20
	s.reads("go #5 08:59 +1 ~1")
	s.SetLearning(nil, false)
	s.Lacks("Self-learning")
}

func BenchmarkAFoldOfManyPasses(b *testing.B) {
	for _, passes := range []int{20, 10_000} {
		b.Run(fmt.Sprint(passes), func(b *testing.B) {
			s := learningScene(b)
			s.SetLearning([]lessons.Book{learnt("/shop", passes)}, true)
			s.UnfoldLearning("/shop")
			s.Press("end")
			for b.Loop() {
				s.View(32, 45)
			}
		})
	}
}
