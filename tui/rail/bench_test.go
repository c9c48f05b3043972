package rail_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"battlelab/acp/session"
	"battlelab/tui/pane"
	"battlelab/tui/pane/panetest"
)

func tenThousand(projects int) []session.Status { return manySessions(10_000, projects) }

func manySessions(n, projects int) []session.Status {
	statuses := make([]session.Status, n)
	for i := range statuses {
		statuses[i] = status(fmt.Sprint("Session number ", i), fmt.Sprint("/src/project", i%projects), time.Duration(i)*time.Hour)
	}
	return statuses
}

func BenchmarkStart(b *testing.B) {
	statuses := tenThousand(1)
	slices.Reverse(statuses)
	b.ReportAllocs()
	for b.Loop() {
		newScene(b, statuses...).View(32, 45)
	}
}

func BenchmarkFrame(b *testing.B) {
	for _, projects := range []int{1, 200} {
		for _, streaming := range []int{0, 50} {
			b.Run(fmt.Sprintf("%d projects, %d streaming", projects, streaming), func(b *testing.B) {
				statuses := tenThousand(projects)
				s := newScene(b, statuses...)
				b.ReportAllocs()
				for b.Loop() {
					for i := range streaming {
						statuses[i].Active = statuses[i].Active.Add(time.Second)
						s.Set(statuses[i], false)
					}
					s.NextChange()
					s.Bindings()
					s.View(32, 45)
				}
			})
		}
	}
}

func BenchmarkFilterKey(b *testing.B) {
	s := newScene(b, tenThousand(200)...)
	for b.Loop() {
		s.Press("x")
		s.Press("esc")
	}
}

func BenchmarkSessions(b *testing.B) {
	for _, n := range []int{20, 2000, 20_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			statuses := manySessions(n, 20)
			panetest.Bench(b, "first frame", func(int) { newScene(b, statuses...).View(32, 45) })
			s := newScene(b, statuses...)
			s.SetFocused(true)
			panetest.Bench(b, "stream", func(i int) {
				statuses[i%n].Active = morning.Add(time.Duration(i) * time.Second)
				s.Set(statuses[i%n], false)
				s.View(32, 45)
			})
			benchKeys(b, s)
			panetest.Bench(b, "filter", func(i int) { s.key([]string{"n", "backspace"}[i%2]) })
		})
	}
}

func BenchmarkTree(b *testing.B) {
	for _, n := range []int{5, 500, 5000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			children := crowd(n)
			s := withTree(b, children...)
			panetest.Bench(b, "open", func(int) {
				s.CloseTree("Audit")
				s.Press("right")
			})
			s.Sees("Agent 0")
			panetest.Bench(b, "stream", func(i int) {
				children[i%n].Title = fmt.Sprint("Step ", i)
				s.grow(children...)
				s.View(32, 45)
			})
			benchKeys(b, s)
		})
	}
}

func benchKeys(b *testing.B, s *scene) {
	panetest.Bench(b, "move", func(i int) { s.key([]string{"down", "up"}[i/100%2]) })
	panetest.Bench(b, "resize", func(i int) { s.View(32+i%2, 45) })
}

func (s *scene) key(name string) {
	pane.Dispatch(s.Driver, s.Rail, panetest.Key(name))
	s.View(32, 45)
}
