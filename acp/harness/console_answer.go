package harness

import (
	"context"
	"errors"
	"io"

	"battlelab/acp/terminal"
)

// Answer allows or denies, for this once, what a permission dialog asks.
func (c *Console) Answer(ctx context.Context, allow bool) error {
	return c.Exclusive(ctx, func(w io.Writer) error {
		// A harness can report a dialog before it has drawn it, and ignores keys just after.
		if err := c.pause(ctx, stillTime); err != nil {
			return err
		}
		asked, before := c.look()
		keys := c.ui.deny
		if allow {
			keys = c.ui.allow
		}
		if !asked.Permission || keys == nil {
			return errors.New("the harness is not asking for a permission")
		}
		if err := c.press(ctx, w, keys); err != nil {
			return err
		}
		_, err := c.await(ctx, patience, func(s Sight, now terminal.Snapshot) bool {
			return !s.Permission || s.Asked != asked.Asked || now.Statuses != before.Statuses
		})
		return unconfirmed(err)
	})
}

// Interrupt cancels the running turn as the harness's own key does. Where the state is unknown, that is Ctrl+C.
func (c *Console) Interrupt() {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	// A console that takes no keys has ended, and its turn with it.
	_ = c.Exclusive(ctx, func(w io.Writer) error {
		switch sight := c.Look(); {
		case sight.Permission:
			return c.press(ctx, w, c.ui.deny)
		case sight.State == ConsoleWorking:
			return c.press(ctx, w, c.ui.interrupt)
		case c.ui.read == nil:
			return c.press(ctx, w, []string{"\x03"})
		}
		return nil
	})
}

func (c *Console) press(ctx context.Context, w io.Writer, keys []string) error {
	for i, key := range keys {
		if i > 0 {
			if err := c.pause(ctx, echoTime); err != nil {
				return err
			}
		}
		if _, err := io.WriteString(w, key); err != nil {
			return err
		}
	}
	return nil
}
