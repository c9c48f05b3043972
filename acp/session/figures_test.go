package session_test

import (
	"fmt"
	"testing"
	"time"

	"battlelab/acp/acptest/mock"
	"battlelab/acp/session"
	"battlelab/store/registry"
	"battlelab/store/transcript"
)

// untold stands for a turn in which the harness gives no total.
const untold = -1

func tellCost(agent *mock.Agent, used int, total float64) {
	agent.Update("usage_update", fmt.Sprintf(`"used":%d,"size":1000,"cost":{"amount":%g,"currency":"USD"}`, used, total))
}

// spend runs a turn of ten tokens for each running total. The context grows by 100 with each dollar.
func spend(s *tab, agent *mock.Agent, totals ...float64) session.Figures {
	for _, total := range totals {
		s.send("go")
		prompt := agent.Prompt()
		if total != untold {
			tellCost(agent, int(total*100), total)
		}
		agent.Reply(prompt, `{"stopReason":"end_turn","usage":{"totalTokens":10}}`)
		s.reaches(session.Idle)
	}
	return s.Status().Figures
}

func resumed(w *window, id string) (*tab, *mock.Agent) {
	s := w.open(id)
	s.Start(session.Choices{})
	agent := reopen(w)
	s.reaches(session.Idle)
	return s, agent
}

func costs(f session.Figures) string {
	amount := func(cost *transcript.Cost) string {
		if cost == nil {
			return "?"
		}
		return fmt.Sprint(cost.Amount)
	}
	return fmt.Sprintf("last %s of %s%s", amount(f.LastCost), amount(f.Cost), map[bool]string{true: "+"}[f.CostPartial])
}

func TestCostCoversOnlyWhatWasWatched(t *testing.T) {
	for name, c := range map[string]struct {
		before, after []float64
		want          string
	}{
		"a new session":                  {nil, []float64{1, 3}, "last 2 of 3"},
		"no cost is ever told":           {nil, []float64{untold}, "last ? of ?+"},
		"the last turn is not told":      {nil, []float64{1, untold}, "last ? of 1+"},
		"two turns are told as one":      {nil, []float64{1, untold, 4}, "last ? of 4"},
		"the total starts again":         {nil, []float64{5, 2}, "last 2 of 7"},
		"a resume":                       {[]float64{1, 3}, []float64{7}, "last 4 of 4"},
		"a resume after an untold turn":  {[]float64{1, untold}, []float64{7}, "last ? of ?+"},
		"the turn after an unknown one":  {[]float64{1, untold}, []float64{7, 9}, "last 2 of 2+"},
		"a resume that loses some total": {[]float64{5}, []float64{2, 3}, "last 1 of 1+"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWindow(t)
			s, agent := w.idle()
			if c.before != nil {
				spend(s, agent, c.before...)
				s.stop()
				s, agent = resumed(w.another(), s.ID())
			}
			f := spend(s, agent, c.after...)
			equal(t, costs(f), c.want)
			equal(t, []int{f.Turns(), f.Watched, f.Tokens}, []int{len(c.before) + len(c.after), len(c.after), 10 * len(c.after)})
		})
	}
}

func TestTurnsMadeElsewhereCountButCostNothingHere(t *testing.T) {
	w := newWindow(t)
	s, agent := w.idle()
	spend(s, agent, 1)
	s.stop()
	r := registry.Open(w.Paths.State)
	record, err := r.Find(s.ID())
	must(t, err)
	record.Saves++
	end := transcript.Entry{Seq: len(s.entries), Kind: transcript.KindTurnEnd, End: &transcript.TurnEnd{Reason: transcript.StopDone}}
	must(t, r.Save(record, []registry.Change{{Entry: end}}))
	must(t, r.Close())

	s, agent = resumed(w, s.ID())
	f := spend(s, agent, 6, 8)
	equal(t, costs(f), "last 2 of 3+")
	equal(t, f.Contexts, []int{100, 0, 600, 800})
	equal(t, f.Watched, 3)
}

func TestATotalBeforeTheFirstTurnIsTheBaselineAndOneBetweenTurnsIsSpent(t *testing.T) {
	w := newWindow(t)
	s, agent := resumed(w.another(), detached(w).ID())
	tellCost(agent, 1, 5)
	agent.Sync()
	equal(t, costs(spend(s, agent, 6)), "last 1 of 1")
	tellCost(agent, 1, 9)
	agent.Sync()
	equal(t, costs(s.Status().Figures), "last 1 of 4")
	equal(t, costs(spend(s, agent, 11)), "last 2 of 6")
}

func TestWorkingTimeStandsStillWhileTheUserIsAsked(t *testing.T) {
	s, agent := newWindow(t).working()
	later := time.Now().Add(time.Hour)
	equal(t, s.Status().Figures.Working(later) > time.Minute, true)
	agent.Ask(1, `{"toolCallId":"t"}`)
	request := s.asks(1)[0]
	asked := s.Status().Figures
	equal(t, asked.Working(later), asked.Worked)

	answered := time.Now()
	s.choose(request, transcript.AllowOnce, "")
	agent.Chosen(1)
	agent.EndTurn("end_turn")
	f := s.reaches(session.Idle).Figures
	if more := f.Working(later) - asked.Worked; more <= 0 || more > time.Since(answered) {
		t.Errorf("it worked for %v in the %v since the answer", more, time.Since(answered))
	}
	equal(t, f.TokensPartial, true)
}

func TestUsageLimitsFollowTheHarnessAndEndWithIt(t *testing.T) {
	s, agent := newWindow(t).starting()
	agent.Hello()
	call := agent.Expect("session/new")
	agent.Notify("quota/status_update", `{"pools":[
		{"poolId":"plan","label":"Plan\u001b[2J usage","state":"exhausted","meters":[
			{"meterId":"five_hour","label":"5-hour limit","usedPercent":100,"window":"PT5H","resetsAt":"2030-01-02T03:00:00.000Z","status":"exceeded"}]},
		{"poolId":"codex","meters":[{"meterId":"secondary","usedPercent":0,"window":"P7D","resetsAt":"soon"}]},
		{"poolId":"credits","state":"exhausted","meters":[{"meterId":"balance","unit":"credits","remaining":12},{"meterId":"cap","used":5,"limit":20}]}]}`)
	agent.Reply(call, `{"sessionId":"s1"}`)
	equal(t, s.reaches(session.Idle).Limits, transcript.Limits{
		{Pool: "Plan usage", Name: "5-hour limit", Percent: new(100.0), Resets: time.Date(2030, 1, 2, 3, 0, 0, 0, time.UTC), Reached: true},
		{Pool: "codex", Name: "7d limit", Percent: new(0.0)},
		{Pool: "credits", Name: "balance", Remaining: new(12.0), Unit: "credits"},
		{Pool: "credits", Name: "cap", Percent: new(25.0)},
		{Pool: "credits", Name: "Allowance", Reached: true},
	})
	s.stop()
	equal(t, s.Status().Limits, nil)
}

func TestNeighboursGetDifferentGlyphsThatLast(t *testing.T) {
	w := newWindow(t)
	seen := map[int]bool{}
	for range session.Glyphs {
		s := detached(w.another())
		glyph := s.Status().GlyphIndex()
		equal(t, w.open(s.ID()).Status().GlyphIndex(), glyph)
		seen[glyph] = true
	}
	equal(t, len(seen), session.Glyphs)
}
