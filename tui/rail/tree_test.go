package rail_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/session"
	"battlelab/store/transcript"
)

type child = transcript.Child

const runs, done = transcript.InProgress, transcript.Completed

// withTree has the session "Audit" between two others, and selected.
func withTree(t testing.TB, children ...child) *scene {
	s := newScene(t, status("Newer", "/shop", time.Hour), status("Older", "/shop", 3*time.Hour))
	s.below = status("Audit", "/shop", 2*time.Hour, in(session.Idle))
	s.grow(children...)
	s.SetCurrent("Audit")
	s.SetFocused(true)
	return s
}

func (s *scene) grow(children ...child) {
	s.below.Tree, s.below.Below, s.below.RunningBelow = slices.Clone(children), len(children), 0
	for _, c := range children {
		if c.Running() {
			s.below.RunningBelow++
		}
	}
	s.Set(s.below, false)
}

func TestOnlyThePillOpensTheTree(t *testing.T) {
	for _, width := range []int{20, 32} {
		s := withTree(t, child{ID: "dev", Kind: transcript.ChildShell, Title: "npm start", Status: runs})
		s.Width = width
		s.reads("Audit ├●1 ▌ ↓ working below")
		s.opens("Audit")
		s.Send(tea.MouseClickMsg{X: 7, Y: 4, Button: tea.MouseLeft})
		s.Lacks("npm start")

		pill := tea.MouseClickMsg{X: width - 3, Y: 4, Button: tea.MouseLeft}
		s.Send(pill)
		s.reads("Agents ● $ npm start")
		s.Lacks("Sessions")
		s.grow(child{ID: "dev", Kind: transcript.ChildShell, Title: "npm start", Status: done})
		s.reads("Audit ├○1 ▌ ○ idle")
		s.Send(pill)
		s.Lacks("npm start")
	}
}

func TestTheTreeListsEachChildOnceInItsPart(t *testing.T) {
	s := withTree(t,
		child{ID: "scan", Title: "Scan", Streams: true, Status: runs, NeedsYou: true},
		child{ID: "flow", Kind: transcript.ChildWorkflow, Title: "Release", Phase: "Build", Status: runs},
		child{ID: "dig", Parent: "scan", Title: "Dig", Streams: true, Status: runs, Tokens: 1200},
		child{ID: "lint", Parent: "flow", Title: "Lint", Status: runs, Started: morning.Add(-time.Minute), Heard: morning.Add(-45 * time.Second)},
		child{ID: "lost", Parent: "unheard of", Title: "Orphan", Status: transcript.Pending},
	)
	s.Press("right")
	s.reads("Agents ● Release Build ● Lint silent 45s 1m 0s ○ Orphan Sessions ! Scan needs you ● Dig 1.2k tok CC ◆ Older")
	s.Sees("\n    ● Dig")
	s.Press("down", "down", "left")
	s.Lacks("Release")
	s.opens("Audit")
}

func TestOnlyWhatHadFinishedIsFolded(t *testing.T) {
	children := []child{
		{ID: "old", Title: "Early", Status: done},
		{ID: "boss", Title: "Boss", Status: done},
		{ID: "live", Parent: "boss", Title: "Late", Status: runs},
	}
	s := withTree(t, children...)
	s.Press("right")
	children[2].Status = done
	s.grow(children...)
	s.reads("▸ 1 finished Agents ✓ Boss ✓ Late")
	s.Press("down", "enter")
	s.reads("▾ 1 finished Agents ✓ Early ✓ Boss ✓ Late")
	s.Press("left", "right")
	s.reads("▸ 3 finished CC")
}

func TestAChildIsStoppedOrSaysWhyNot(t *testing.T) {
	s := withTree(t, child{ID: "fixed", Status: runs}, child{ID: "free", Status: runs, Stoppable: true})
	s.Press("right", "down", "ctrl+x")
	if want := "Claude Code offers no way to stop this one alone"; s.Notice != want || s.stopped != "" {
		t.Errorf("stopped %q with the notice %q, want only %q", s.stopped, s.Notice, want)
	}
	if s.Press("down", "ctrl+x"); s.stopped != "free" {
		t.Errorf("stopped %q, want free", s.stopped)
	}
}

func crowd(n int) (children []child) {
	for i := range n {
		children = append(children, child{ID: fmt.Sprint(i), Title: fmt.Sprint("Agent ", i), Status: transcript.Pending, Started: morning})
	}
	return children
}

func TestClocksTickOnlyForARunningRowOnScreen(t *testing.T) {
	children := crowd(500)
	children[499].Status = runs
	s := withTree(t, children...)
	s.Press("right")
	s.Sees("Audit", "Agent 0")
	if wait := s.NextChange(); wait <= time.Second {
		t.Errorf("the next change is in %v with nothing running on screen", wait)
	}
	s.Press("end")
	s.Sees("Agent 499", "Older")
	if wait := s.NextChange(); wait != time.Second {
		t.Errorf("the next change is in %v, want a second", wait)
	}
}

func TestATreeKeepsTheSelectionOnScreen(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	s, children := withTree(t), crowd(12)
	presses := []string{"up", "down", "down", "left", "right", "right", "pgdown", "pgup", "home", "end", "a", "backspace"}
	for range 3000 {
		i := random.IntN(len(children))
		children[i].Status = []transcript.Status{runs, done}[random.IntN(2)]
		children[i].Parent = fmt.Sprint(random.IntN(i+1) - 1)
		s.grow(children[:1+random.IntN(len(children))]...)
		s.Width, s.Height = 12+random.IntN(21), 6+random.IntN(20)
		s.Press(presses[random.IntN(len(presses))], "esc")
		s.Sees("›")
	}
}

func BenchmarkAnOpenTreeOf500(b *testing.B) {
	s := withTree(b, crowd(500)...)
	s.Press("right")
	for b.Loop() {
		s.View(32, 45)
	}
}
