package rail_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"battlelab/acp/session"
)

func tenThousand(projects int) []session.Status {
	statuses := make([]session.Status, 10_000)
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
