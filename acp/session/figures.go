package session

import (
	"cmp"
	"slices"
	"time"

	"battlelab/store/transcript"
)

// Figures is what a session's turns add up to. Apart from Contexts, it covers only what this process watched.
type Figures struct {
	// Contexts has, for every turn of the conversation, the tokens in the context at its end, or 0 where that is unknown.
	Contexts []int
	// Watched counts the turns that ended here.
	Watched int
	Tokens  int
	// Cost and LastCost, that of the last turn, are nil where they are unknown.
	Cost, LastCost *transcript.Cost
	// TokensPartial and CostPartial say that the sum lacks some turn's share.
	TokensPartial, CostPartial bool
	// Worked is the time spent working, without waits for the user, up to WorkingSince. That is zero unless work goes on.
	Worked       time.Duration
	WorkingSince time.Time
}

// Turns counts the conversation's turns, wherever they were made.
func (f Figures) Turns() int { return len(f.Contexts) }

// Working is the time spent working up to now.
func (f Figures) Working(now time.Time) time.Duration {
	if f.WorkingSince.IsZero() {
		return f.Worked
	}
	return f.Worked + now.Sub(f.WorkingSince)
}

// tally keeps a session's figures.
type tally struct {
	Figures
	// counted is how many entries Contexts covers, and lastEnd the last turn's end among them.
	counted int
	lastEnd transcript.TurnEnd
	// unpriced is set while a turn has ended whose cost the harness has not told yet.
	unpriced bool
}

// meter follows the running total of cost that one process reports.
type meter struct {
	// total is what the next reading is measured from, or nil if that is unknown.
	total *transcript.Cost
	// running is set from the first turn on. Readings before it tell of earlier runs.
	running bool
	// carried is set while total is an earlier process's.
	carried bool
}

// share is one turn's part of the figures.
type share struct {
	context int
	// total is the harness's last reading in the turn, and cost what it rose by, unless that is unclear.
	total, cost *transcript.Cost
	unclear     bool
}

func (t *tally) figures(c *transcript.Conversation) Figures {
	t.count(c)
	f := t.Figures
	f.Contexts, f.CostPartial = slices.Clip(f.Contexts), f.CostPartial || t.unpriced
	return f
}

func (t *tally) count(c *transcript.Conversation) {
	for ; t.counted < c.Len(); t.counted++ {
		if end := c.At(t.counted).End; end != nil {
			t.Contexts, t.lastEnd = append(t.Contexts, end.Context), *end
		}
	}
}

// recount is for when entries that were counted may have been replaced.
func (t *tally) recount() { t.Contexts, t.counted, t.lastEnd = nil, 0, transcript.TurnEnd{} }

func (t *tally) setWorking(working bool) {
	switch was := !t.WorkingSince.IsZero(); {
	case working && !was:
		t.WorkingSince = time.Now()
	case was && !working:
		t.Worked, t.WorkingSince = t.Working(time.Now()), time.Time{}
	}
}

// openShare finds what the turn's cost is to be measured from.
func (s *Session) openShare(m *meter) {
	t := &s.tally
	if !m.running {
		t.count(&s.root.Conversation)
		t.CostPartial, t.unpriced = t.CostPartial || t.unpriced, false
		switch m.running = true; {
		case m.total != nil:
		case s.turn.first:
			m.total = &transcript.Cost{}
		case t.lastEnd.Total != nil && t.lastEnd.Reason != transcript.StopCutOff:
			// Otherwise the last turn was cut off or made elsewhere, and the total has moved on unseen.
			m.total, m.carried = s.record.Usage.Cost, true
		}
	}
	s.turn.share.unclear = t.unpriced
}

// measure takes a report of usage.
func (s *Session) measure(m *meter, usage transcript.Usage) {
	own := new(share)
	if s.turn != nil {
		own = &s.turn.share
	}
	if own.context = cmp.Or(usage.Used, own.context); usage.Cost == nil {
		return
	}
	rise, known := m.read(*usage.Cost)
	if !m.running {
		return
	}
	t := &s.tally
	own.total, t.unpriced = usage.Cost, false
	if known && (t.Cost == nil || t.Cost.Currency == rise.Currency) {
		t.Cost, own.cost = plus(t.Cost, rise), plus(own.cost, rise)
	} else {
		t.CostPartial, own.unclear = true, true
	}
}

// read says what has been spent since the last reading.
func (m *meter) read(total transcript.Cost) (rise transcript.Cost, known bool) {
	before, carried := m.total, m.carried
	m.total, m.carried = &total, false
	switch {
	case before == nil || before.Amount != 0 && before.Currency != total.Currency:
		return rise, false
	case total.Amount < before.Amount:
		// It began again from zero. A new process may instead have gone back to the last total that its harness stored.
		return total, !carried
	}
	return transcript.Cost{Amount: total.Amount - before.Amount, Currency: total.Currency}, true
}

func plus(sum *transcript.Cost, more transcript.Cost) *transcript.Cost {
	if sum != nil {
		more.Amount += sum.Amount
	}
	return &more
}

// closeShare adds a turn to the figures, and writes into its end what a later process needs.
func (t *tally) closeShare(ended *turn, end *transcript.TurnEnd) {
	own := ended.share
	end.Context, end.Total = own.context, own.total
	t.Watched, t.Tokens, t.LastCost = t.Watched+1, t.Tokens+max(end.Tokens, 0), own.cost
	if own.unclear {
		t.LastCost = nil
	}
	if ended.delivered {
		t.TokensPartial, t.unpriced = t.TokensPartial || end.Tokens <= 0, own.total == nil
	}
}
