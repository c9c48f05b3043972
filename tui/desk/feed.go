package desk

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/session"
	"battlelab/tui/pane"
)

// streamEvery spaces out the frames of a stream. Drawing costs far more than receiving, and keys do not wait for it.
const streamEvery = 40 * time.Millisecond

// Start fills the rail from the registry, and follows the sessions until ctx ends.
func (d *Desk) Start(ctx context.Context) tea.Cmd {
	sub := d.Sessions.Subscribe()
	context.AfterFunc(ctx, sub.Close)
	return tea.Batch(d.follow(ctx, sub, time.Time{}), pane.Async(d.Sessions.Stored, d.listStored))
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
