package agent

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"battlelab/acp/crew"
	"battlelab/acp/crew/supervisor"
	"battlelab/tui/pane/panetest"
	"battlelab/tui/tab"
	"battlelab/tui/widget/text"
)

func showing(t *testing.T, views ...supervisor.View) (*panetest.Driver, *Pane) {
	d := panetest.New(t)
	p := &Pane{tab: &tab.Tab{Shared: tab.Shared{Host: d, Crew: &crew.Crew{}}}}
	p.apply(views)
	d.Pane, d.Width, d.Height = p, 30, 18
	return d, p
}

func pushing(id string, rounds int) supervisor.View {
	v := supervisor.View{
		ID: id, State: supervisor.Waiting, Used: supervisor.Limits{Turns: 3},
		Spec: supervisor.Spec{Kind: supervisor.NoHalt, Goal: "Goal " + id + strings.Repeat(" and more", 40), Until: "make test", Limits: supervisor.NoHalt.Defaults()},
	}
	for i := range rounds {
		v.Decisions = append(v.Decisions, supervisor.Decision{At: time.Now(), Action: supervisor.DidPush, Reason: fmt.Sprintf("Reason %d.", i)})
	}
	return v
}

func TestAnEmptyTabSaysWhatToType(t *testing.T) {
	d, _ := showing(t)
	d.Sees("/nohalt GOAL", "--until 'COMMAND'", "/forever GOAL")
}

func TestTheNewestDecisionIsInViewAndTheOldestInReach(t *testing.T) {
	d, _ := showing(t, pushing("a", 40))
	d.Sees("/nohalt ● waiting", "Goal a", "make test", "17 of 20 turns", "cost not reported", "Reason 39.", "↓ more")
	d.Lacks("Reason 0.")
	d.Press("end")
	d.Sees("Reason 0.", "p pause")
	d.Lacks("↓ more")
}

func TestTheOneThatRunsComesFirst(t *testing.T) {
	ended := pushing("b", 1)
	ended.State = supervisor.Met
	d, _ := showing(t, pushing("a", 1), ended)
	d.Sees("Goal a", "1 of 2", "p pause")
	d.Press("o")
	d.Sees("Goal b", "✓ met", "r resume")
	d.Lacks("pause", "stop")
}

func TestItMovesOnlyWhileTheClockRuns(t *testing.T) {
	v := pushing("a", 1)
	if _, p := showing(t, v); p.NextChange() != 0 {
		t.Errorf("a clock that stands changes in %v", p.NextChange())
	}
	v.Since = time.Now().Add(-30 * time.Second)
	if _, p := showing(t, v); p.NextChange() <= time.Second || p.NextChange() > 31*time.Second {
		t.Errorf("hours and minutes change in %v", p.NextChange())
	}
}

func TestItFitsAnyRoom(t *testing.T) {
	for _, views := range [][]supervisor.View{nil, {pushing("a", 5), pushing("b", 5)}} {
		_, p := showing(t, views...)
		for width := 10; width < 60; width++ {
			for height := range 20 {
				lines := p.View(width, height).Lines
				for _, line := range lines {
					if text.Width(line) > width || len(lines) > height {
						t.Fatalf("%dx%d has %d lines, and %q", width, height, len(lines), line)
					}
				}
			}
		}
	}
}

func TestTheFormExplainsAWrongLimitAndGuardsWhatWasTyped(t *testing.T) {
	d, _ := showing(t, pushing("a", 1))
	d.Width, d.Height = 68, 17
	d.Press("e", "shift+tab")
	d.Sees("--turns 20 --time 2h")
	d.Type(" soon")
	d.Press("enter")
	d.Sees(`"soon" is no limit`)
	d.Press("esc")
	d.Sees("are not saved")
}

func TestAPartialCountOfTokensSaysSo(t *testing.T) {
	v := pushing("a", 1)
	d, _ := showing(t, v)
	d.Lacks("at most")
	v.TokensPartial = true
	d, _ = showing(t, v)
	d.Sees("at most 20")
}
