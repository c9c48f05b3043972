package harness

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"battlelab/acp/terminal"
)

// After ErrNotIdle and ErrHalfTyped, nothing of the message has been written.
var (
	ErrNotIdle   = errors.New("the harness is not waiting for a message")
	ErrHalfTyped = errors.New("there is half-typed text in the prompt line")
	// ErrUnconfirmed means that the message was typed, and may or may not have been submitted.
	ErrUnconfirmed = errors.New("typed, not confirmed")
)

const (
	// patience is how long a busy machine may take to show the effect of a key.
	patience = 30 * time.Second
	// echoTime is how long a program is given to show a key before we go by what is on the screen.
	echoTime = 300 * time.Millisecond
	// stillTime is how long a state must last to be believed, where no better sign comes.
	stillTime = 2 * time.Second
)

// Send types a message and submits it. The user's keys wait until it returns.
// Only an idle console takes one, or one whose state is unknown: there the user must have asked for it just now.
func (c *Console) Send(ctx context.Context, p Paste) error {
	return c.Exclusive(ctx, func(w io.Writer) error {
		takeBack, err := c.lendFocus(ctx, w)
		defer takeBack()
		if err != nil {
			return err
		}
		sight, snapshot, err := c.steadyLook(ctx)
		switch {
		case err != nil:
			return err
		case !sight.takesText():
			return ErrNotIdle
		case sight.HalfTyped && !p.Discard:
			return ErrHalfTyped
		}
		if c.ui.adjust != nil {
			if p, err = c.ui.adjust(c.opening, p); err != nil {
				return err
			}
		}
		pastes, err := c.ui.keystrokes(p, snapshot.BracketedPaste, snapshot.Raw)
		if err != nil {
			return err
		}
		c.mu.Lock()
		c.sentAt = snapshot.Inputs
		c.mu.Unlock()
		if sight.State == ConsoleIdle {
			return c.sendSeeing(ctx, w, pastes, p.Command)
		}
		if sight.HalfTyped {
			pastes[0] = clearLine(snapshot.Raw) + pastes[0]
		}
		return unconfirmed(c.sendByEcho(ctx, w, pastes))
	})
}

func (s Sight) takesText() bool { return s.State == ConsoleIdle || s.State == ConsoleUnknown }

// steadyLook looks once the user's last key has had time to show, and a frame that is half drawn to be finished.
func (c *Console) steadyLook(ctx context.Context) (Sight, terminal.Snapshot, error) {
	if c.Snapshot().Inputs > c.sentAt {
		if err := c.pause(ctx, echoTime); err != nil {
			return Sight{}, terminal.Snapshot{}, err
		}
	}
	var snapshot terminal.Snapshot
	sight, err := c.await(ctx, stillTime, func(s Sight, now terminal.Snapshot) bool {
		snapshot = now
		return s.State != ConsoleUnknown || c.ui.read == nil
	})
	if errors.Is(err, errNoSign) {
		err = nil
	}
	return sight, snapshot, err
}

// sendSeeing is for a harness whose prompt line we can read.
func (c *Console) sendSeeing(ctx context.Context, w io.Writer, pastes []string, command bool) error {
	if err := c.clear(ctx, w); err != nil {
		return err
	}
	for _, paste := range pastes {
		if err := c.paste(ctx, w, paste); err != nil {
			return unconfirmed(err)
		}
	}
	return unconfirmed(c.submit(ctx, w, command))
}

// clear empties the prompt line. It does so even if none of the user's keys has shown yet.
func (c *Console) clear(ctx context.Context, w io.Writer) error {
	for {
		_, before := c.look()
		if _, err := io.WriteString(w, c.ui.clearing(screenOf(before))); err != nil {
			return err
		}
		sight, err := c.await(ctx, patience, func(s Sight, now terminal.Snapshot) bool {
			return !s.HalfTyped || !slices.Equal(now.Lines, before.Lines)
		})
		if err == nil && sight.State != ConsoleIdle {
			sight, err = c.await(ctx, echoTime, func(s Sight, _ terminal.Snapshot) bool { return s.State == ConsoleIdle })
			if errors.Is(err, errNoSign) {
				return ErrNotIdle
			}
		}
		if err != nil {
			return fmt.Errorf("nothing was sent, as the prompt line could not be cleared: %w", err)
		}
		if !sight.HalfTyped {
			return nil
		}
	}
}

// paste returns once a paste has been taken, and the prompt line still has the keys.
func (c *Console) paste(ctx context.Context, w io.Writer, paste string) error {
	_, before := c.look()
	if _, err := io.WriteString(w, paste); err != nil {
		return err
	}
	away := lasting(stillTime)
	_, err := c.await(ctx, patience, func(s Sight, now terminal.Snapshot) bool {
		return away(s.State != ConsoleIdle) || s.State == ConsoleIdle && s.HalfTyped && !slices.Equal(now.Lines, before.Lines)
	})
	if err == nil {
		err = c.pause(ctx, c.ui.settle)
	}
	return err
}

// submit presses Enter while the message is in sight, and waits for it to leave the prompt line.
func (c *Console) submit(ctx context.Context, w io.Writer, command bool) error {
	for again := c.ui.absorbs; ; again = false {
		// A screen that is half drawn can pass for a dialog, but not for long.
		before, err := c.await(ctx, echoTime, func(s Sight, _ terminal.Snapshot) bool { return s.State == ConsoleIdle && s.HalfTyped })
		if errors.Is(err, errNoSign) {
			return errors.New("the harness turned to something else, so Enter was not pressed")
		} else if err != nil {
			return err
		}
		if _, err := io.WriteString(w, "\r"); err != nil {
			return err
		}
		left, gone := lasting(stillTime), lasting(max(stillTime, c.ui.lag))
		after, err := c.await(ctx, patience, func(s Sight, now terminal.Snapshot) bool {
			waiting := c.ui.waiting != nil && c.ui.waiting(screenOf(now))
			worked := s.State == ConsoleWorking || s.Permission || s.Turns > before.Turns
			absorbed := left(again && s.State == ConsoleIdle && s.HalfTyped)
			return gone(!s.HalfTyped && s.State == ConsoleIdle && !waiting) || absorbed || !s.HalfTyped && (worked || command)
		})
		if errors.Is(err, terminal.ErrExited) && command {
			return nil
		}
		if err != nil {
			return err
		}
		if !after.HalfTyped {
			if !command {
				c.countTurnAfter(before.Turns)
			}
			return nil
		}
	}
}

// countTurnAfter makes sure that a turn too brief to be seen is counted.
func (c *Console) countTurnAfter(turns int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.inTurn = c.inTurn || c.turns == turns
}

// sendByEcho is for a program of which we know only that it answers keys with output.
func (c *Console) sendByEcho(ctx context.Context, w io.Writer, pastes []string) error {
	for _, keys := range append(pastes, "\r") {
		outputs := c.Snapshot().Outputs
		if _, err := io.WriteString(w, keys); err != nil {
			return err
		}
		_, err := c.await(ctx, 5*stillTime, func(_ Sight, now terminal.Snapshot) bool { return now.Outputs != outputs })
		if keys == "\r" && errors.Is(err, terminal.ErrExited) {
			return nil
		}
		if err == nil && keys != "\r" {
			err = c.awaitQuiet(ctx)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// clearLine is Ctrl+U, which a line editor wants at the line's end.
func clearLine(raw bool) string {
	if raw {
		return "\x05\x15"
	}
	return "\x15"
}

func unconfirmed(cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrUnconfirmed, cause)
}
