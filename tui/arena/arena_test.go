package arena

import (
	"fmt"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/acptest/endpoint"
	"battlelab/acp/crew/battle"
	"battlelab/acp/session"
	"battlelab/store/transcript"
	"battlelab/tui/pane/panetest"
)

func newScene(t *testing.T) (*panetest.Driver, Options) {
	d, home := panetest.New(t), endpoint.NewHome(t, "")
	d.Width, d.Height = 74, 19
	return d, Options{Host: d, Sessions: home.Sessions, Battles: battle.New(home.Assistant), Dir: t.TempDir()}
}

func threeWay() battle.Battle {
	return battle.Battle{Message: "Fix the \x1b[2Jtotal", Base: "0123456789", Check: "go test", Contenders: []battle.Contender{
		{
			Name: "careful", Session: "a", Dir: "/a", State: battle.Done, Answer: strings.Repeat("Rounded once.\n\n", 20) + "The end.", Seconds: 72, Tokens: 12000,
			Cost: &transcript.Cost{Currency: "USD"}, Diff: &battle.Diff{Files: []string{"total.go"}, Added: 3, Removed: 1}, Check: &battle.Verdict{Passed: true},
		},
		{Name: "quick", Session: "b", Dir: "/b", State: battle.NeedsYou},
		{Name: "broken", State: battle.Failed, Problem: "no such model"},
	}}
}

func TestUnknownIsNotZero(t *testing.T) {
	var got []string
	for _, row := range Rows(threeWay()) {
		got = append(got, fmt.Sprintf("%s|%s|%s|%s", row.Label, row.Cells[0].Text, row.Cells[1].Text, row.Cells[2].Text))
	}
	const want = `State|✓ done|! needs you|✗ failed
Check|✓ passed|…|not run
Diff|1 file +3 −1|…|unknown
Time|1m 12s|…|unknown
Tokens|12k|…|unknown
Cost|$0.00|…|unknown`
	if got := strings.Join(got, "\n"); got != want {
		t.Error(got)
	}
}

func TestTheComparison(t *testing.T) {
	d, o := newScene(t)
	var visited string
	o.Visit = func(id string) tea.Cmd { visited = id; return nil }
	d.Open(newComparison(o, threeWay()))
	d.Sees("Fix the total", "from 0123456", "▌ careful", "│ quick", "│ broken", "quick needs you: press a", "no such model", "↓ more")
	d.Lacks("The end.")
	d.Press("pgdown", "pgdown", "pgdown", "pgdown", "pgdown")
	d.Sees("The end.", "total.go", "1m 12s")

	d.Press("right", "w")
	if !strings.Contains(d.Notice, "quick has not finished") {
		t.Errorf("notice = %q", d.Notice)
	}
	for _, size := range [][2]int{{194, 45}, {20, 4}, {40, 19}} {
		d.Width, d.Height = size[0], size[1]
		d.Sees("▌ quick")
	}
	d.Press("right")
	d.Sees("▌ broken", "3 to 3 of 3")
	d.Press("a")
	if visited != "b" || len(d.Dialogs) > 0 {
		t.Errorf("visited %q, with %d dialogs open", visited, len(d.Dialogs))
	}
}

func TestTheFormKeepsWhatWasTypedAfterAMistake(t *testing.T) {
	d, o := newScene(t)
	targets := []session.Target{{Name: "Claude Code", Spec: session.Spec{Harness: "claude"}}, {Name: "Codex", Spec: session.Spec{Harness: "codex"}}}
	d.Open(newEntry(o, offer{o.Dir, targets, battle.Lineup{Loadouts: []string{"codex"}, Check: "make test"}}, "Fix it"))
	d.Press("ctrl+j")
	d.Type("well")
	d.Sees("[ ] Claude Code", "[x] Codex", "make test")
	d.Press("enter")
	d.Sees("Tick two or more")
	d.Press("left", "space", "enter")
	d.Sees("repository", "Fix it", "well")
	d.Press("esc")
	d.Sees("not saved")
}

func TestAnEmptyListSaysWhatToPress(t *testing.T) {
	d, o := newScene(t)
	d.Run(List(o))
	d.Sees("No battles in this project yet. Press n")
}
