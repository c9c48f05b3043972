package overview_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"battlelab/acp/harness"
	"battlelab/acp/session"
	"battlelab/store/registry"
	"battlelab/store/transcript"
	"battlelab/tui/overview"
	"battlelab/tui/widget/text"
)

func dollars(amount float64) *transcript.Cost {
	return &transcript.Cost{Amount: amount, Currency: "USD"}
}

func reopened() session.Status {
	s := session.Status{Harness: &harness.Harness{Name: "Claude Code"}}
	s.ID, s.Loadout, s.Launch = "abc123", "careful", registry.Launch{Model: "sonnet", Mode: "default"}
	s.Usage = transcript.Usage{Used: 82_000, Size: 200_000, Cost: dollars(0.9)}
	s.LastTurn = &transcript.TurnEnd{Took: 72 * time.Second, Tokens: 12_000}
	s.Figures = session.Figures{
		Contexts: []int{20_000, 0, 60_000, 120_000, 30_000, 50_000, 82_000},
		Watched:  5, Tokens: 340_000, Cost: dollars(0.61), LastCost: dollars(0.08), Worked: 242 * time.Second,
	}
	s.Limits = transcript.Limits{{Pool: "Plan usage", Name: "5-hour limit", Percent: new(41.0)}, {Pool: "Plan usage", Name: "Weekly limit", Reached: true}}
	s.Plan = []transcript.Step{{Text: "Find the cause", Status: transcript.Completed}, {Text: "Fix it", Status: transcript.InProgress}, {Text: "Add a test"}}
	return s
}

func draw(s session.Status) string {
	return ansi.Strip(strings.Join(overview.View(s, "~/shop", 30, overview.Extras{}), "\n"))
}

func TestTheFiguresAndThePlanFitTwentyRows(t *testing.T) {
	const want = `Context    ▓▓▓▓▓▓░░░░░░░░ 41%
           82k of 200k
By turn    ▂·▄█▂▃▅
Last turn  1m 12s · $0.08
           12k tokens
Totals     7 turns
  5 since reopening
  Tokens   340k
  Working  4m 2s
  Cost     $0.61
All runs   $0.90

Limits  Plan usage
5-hour                     41%
Weekly                 used up

Plan  1 of 3 done
✓ Find the cause
● Fix it
○ Add a test

Review     /triage asks for it
Recap      /recap asks for it
Loadout    careful
Began on   sonnet · default
Harness    Claude Code
Directory  ~/shop
Session    abc123`
	if got := draw(reopened()); got != want {
		t.Errorf("the Overview reads\n%s\nwant\n%s", got, want)
	}
}

func TestWhatIsUnknownIsNeverZero(t *testing.T) {
	for name, c := range map[string]struct {
		change      func(*session.Status)
		sees, lacks string
	}{
		"no cost reported": {func(s *session.Status) { s.Usage.Cost, s.Figures.Cost, s.Figures.LastCost = nil, nil, nil }, "Cost not reported", "$"},
		"no baseline":      {func(s *session.Status) { s.Figures.Cost = nil }, "Cost unknown All runs $0.90", "$0.00"},
		"a part missing":   {func(s *session.Status) { s.Figures.CostPartial = true }, "Cost at least $0.61", "unknown"},
		"a tiny cost":      {func(s *session.Status) { s.Figures.Cost = dollars(0.0012) }, "Cost $0.0012", "unknown"},
		"no tokens":        {func(s *session.Status) { s.Figures.Tokens = 0 }, "Tokens not reported", "Tokens 0"},
		"no context":       {func(s *session.Status) { s.Usage.Used = 0 }, "Context not reported", " 0%"},
		"no window size":   {func(s *session.Status) { s.Usage.Size = 0 }, "Context 82k tokens", "▓"},
		"all watched":      {func(s *session.Status) { s.Figures.Watched = 7 }, "7 turns Tokens", "reopening"},
		"a limit reset":    {func(s *session.Status) { s.Limits[1].Resets = time.Now().Add(-time.Minute) }, "5-hour 41%", "used up"},
		"a limit to reset": {func(s *session.Status) { s.Limits[1].Resets = time.Now().Add(time.Hour) }, "used up until", "unknown"},
		"none watched": {
			func(s *session.Status) { s.LastTurn, s.Figures = nil, session.Figures{Contexts: []int{0}} },
			"Last turn before reopening Totals 1 turn 0 since reopening All runs $0.90", "Working",
		},
	} {
		s := reopened()
		c.change(&s)
		if got := strings.Join(strings.Fields(draw(s)), " "); !strings.Contains(got, c.sees) || strings.Contains(got, c.lacks) {
			t.Errorf("%s: want %q and not %q in\n%s", name, c.sees, c.lacks, draw(s))
		}
	}
}

func TestALongPlanShowsTheWorkInHand(t *testing.T) {
	s := reopened()
	s.Plan = nil
	for i := range 12 {
		s.Plan = append(s.Plan, transcript.Step{Text: fmt.Sprint("step ", i), Status: transcript.Completed})
	}
	s.Plan[11].Status = transcript.InProgress
	if want := "11 of 12 done\n✓ 10 earlier steps\n✓ step 10\n● step 11\n"; !strings.Contains(draw(s), want) {
		t.Errorf("want %q in\n%s", want, draw(s))
	}
}

func TestNoLineOverflows(t *testing.T) {
	for width := 1; width < 50; width++ {
		for _, line := range overview.View(reopened(), "~/shop", width, noted()) {
			if text.Width(line) > width {
				t.Fatalf("%q is wider than %d", line, width)
			}
		}
	}
}
