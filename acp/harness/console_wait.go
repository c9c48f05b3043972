package harness

import (
	"context"
	"errors"
	"time"

	"battlelab/acp/terminal"
)

var errNoSign = errors.New("the harness gave no sign of it")

// await looks until a condition holds. It polls, as conditions also depend on how long they have lasted.
func (c *Console) await(ctx context.Context, limit time.Duration, holds func(Sight, terminal.Snapshot) bool) (Sight, error) {
	for start := time.Now(); ; {
		sight, snapshot := c.look()
		if holds(sight, snapshot) {
			return sight, nil
		}
		if time.Since(start) > limit {
			return sight, errNoSign
		}
		if err := c.pause(ctx, 10*time.Millisecond); err != nil {
			return sight, err
		}
	}
}

// awaitQuiet waits for a lull in the output, but not for long: a program may never stop drawing.
func (c *Console) awaitQuiet(ctx context.Context) error {
	quiet, outputs := lasting(echoTime/2), c.Snapshot().Outputs
	_, err := c.await(ctx, stillTime, func(_ Sight, now terminal.Snapshot) bool {
		same := now.Outputs == outputs
		outputs = now.Outputs
		return quiet(same)
	})
	if errors.Is(err, errNoSign) {
		return nil
	}
	return err
}

func (c *Console) pause(ctx context.Context, length time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-c.Exited():
		return terminal.ErrExited
	case <-time.After(length):
		return nil
	}
}

// lasting gives a function that is true once its argument has been, at every call, for a length of time.
func lasting(length time.Duration) func(bool) bool {
	since := time.Now()
	return func(holds bool) bool {
		if !holds {
			since = time.Now()
		}
		return holds && time.Since(since) >= length
	}
}
