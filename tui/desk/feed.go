package desk

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/session"
	"battlelab/store/registry"
	"battlelab/store/transcript"
	"battlelab/tui/pane"
)

// streamEvery spaces out the frames of a stream. Drawing costs far more than receiving, and keys do not wait for it.
const streamEvery = 40 * time.Millisecond

// Start fills the rail from the registry, and follows the sessions until ctx ends.
func (d *Desk) Start(ctx context.Context) tea.Cmd {
	sub := d.Sessions.Subscribe()
	context.AfterFunc(ctx, sub.Close)
	return tea.Batch(d.follow(ctx, sub, time.Time{}), pane.Async(d.Sessions.Stored, d.listStored), d.recallHistory())
}

// recallHistory lets Up reach what the user typed before this start.
func (d *Desk) recallHistory() tea.Cmd {
	const most = 50
	return pane.Async(func() ([]registry.Sent, error) { return d.Sessions.History(most) }, func(sent []registry.Sent, _ error) tea.Cmd {
		for _, message := range slices.Backward(sent) { // a failure is the registry's, which the rail reports
			if message.Author == transcript.ByUser {
				d.History.Add(session.Message{Text: message.Text, Command: message.Command}.Literal())
			}
		}
		return nil
	})
}

func (d *Desk) listStored(stored []session.Status, err error) tea.Cmd {
	if err != nil {
		d.Host.Fail(err)
	}
	for _, status := range stored {
		if d.tabs[status.ID] == nil {
			d.rail.Set(status, false)
		}
	}
	return nil
}

// follow asks for the next batch only once the last has been applied, so batches grow instead of piling up.
func (d *Desk) follow(ctx context.Context, sub *session.Subscription, notBefore time.Time) tea.Cmd {
	next := func() ([]session.Update, error) {
		time.Sleep(time.Until(notBefore))
		return sub.Next(ctx)
	}
	return pane.Async(next, func(updates []session.Update, err error) tea.Cmd {
		if err != nil {
			return nil
		}
		for _, update := range updates {
			d.apply(update)
		}
		return tea.Batch(d.follow(ctx, sub, time.Now().Add(streamEvery)), d.tick())
	})
}

// tick redraws each second while a clock is on screen, and at no other time.
func (d *Desk) tick() tea.Cmd {
	if d.ticking || d.current == nil || d.current.Status.State != session.Working && d.current.Status.State != session.Starting {
		return nil
	}
	d.ticking = true
	return tea.Tick(time.Second-time.Since(d.current.Status.Since)%time.Second, func(time.Time) tea.Msg {
		return pane.Then(func() tea.Cmd {
			d.ticking = false
			return d.tick()
		})
	})
}
