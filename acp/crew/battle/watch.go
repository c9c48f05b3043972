package battle

import (
	"context"
	"fmt"
	"time"
)

const (
	lookEvery    = 200 * time.Millisecond
	measureEvery = 2 * time.Second
)

// Watch follows one battle. It polls only while that runs.
type Watch struct {
	battles *Battles
	id      string
	changed <-chan struct{}
	running bool
	diffs   map[int]measured
}

type measured struct {
	diff  *Diff
	state State
	at    time.Time
}

// Watch starts following a battle. It does no I/O.
func (b *Battles) Watch(id string) *Watch {
	return &Watch{battles: b, id: id, diffs: map[int]measured{}}
}

// Next gives the battle at once, and from then on when it may have changed. Call it from one goroutine at a time.
func (w *Watch) Next(ctx context.Context) (Battle, error) {
	if w.changed != nil {
		var soon <-chan time.Time
		if w.running {
			soon = time.After(lookEvery)
		}
		select {
		case <-w.changed:
		case <-soon:
		case <-ctx.Done():
			return Battle{}, context.Cause(ctx)
		}
	}
	b := w.battles
	b.mu.Lock()
	w.changed = b.changed
	b.mu.Unlock()
	battle, found, err := b.records().Get(w.id)
	if err == nil && !found {
		err = fmt.Errorf("there is no battle %q", w.id)
	}
	if err == nil {
		battle, err = b.read(battle)
	}
	if err != nil {
		return Battle{}, err
	}
	w.running = battle.Running()
	for i := range battle.Contenders {
		// A winner's diff stays as it was when it was merged.
		if c := &battle.Contenders[i]; c.Dir != "" && c.Name != battle.Winner {
			w.remeasure(ctx, i, c)
		}
	}
	return battle, nil
}

// remeasure looks at finished contenders too, since the user may have carried on in their sessions.
func (w *Watch) remeasure(ctx context.Context, i int, c *Contender) {
	last := w.diffs[i]
	if last.state != c.State || time.Since(last.at) > measureEvery {
		last = measured{w.battles.measure(ctx, c.Dir), c.State, time.Now()}
		w.diffs[i] = last
	}
	if last.diff == nil || last.diff.same(c.Diff) {
		return
	}
	if c.Diff = last.diff; c.Check != nil {
		stale := *c.Check
		stale.Stale, c.Check = true, &stale
	}
}
