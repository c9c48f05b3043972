package desk

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/session"
	"battlelab/tui/pane"
)

const (
	// streamEvery spaces out the frames of a stream. Drawing costs far more than receiving, and keys do not wait for it.
	streamEvery = 40 * time.Millisecond
	listEvery   = 200 * time.Millisecond
)

// Start follows the sessions, this process's and the registry's, until ctx ends.
func (d *Desk) Start(ctx context.Context) tea.Cmd {
	sub, roster := d.Sessions.Subscribe(), d.Sessions.Roster()
	context.AfterFunc(ctx, sub.Close)
	first := true
	list := func(listing session.Listing) tea.Cmd {
		cmd := d.list(listing)
		if first {
			first, cmd = false, tea.Batch(cmd, d.arrive(ctx, listing))
		}
		return cmd
	}
	return tea.Batch(d.restoreTabs(), follow(ctx, d.Host, streamEvery, sub.Next, d.apply), follow(ctx, d.Host, listEvery, roster.Next, list))
}

// follow asks for the next batch only once the last has been applied, so batches grow instead of piling up.
// A failure that lasts is shown once.
func follow[T any](ctx context.Context, host pane.Host, every time.Duration, next func(context.Context) (T, error), apply func(T) tea.Cmd) tea.Cmd {
	var ask func(wait time.Duration, shown string) tea.Cmd
	ask = func(wait time.Duration, shown string) tea.Cmd {
		later := func() (T, error) {
			time.Sleep(wait)
			return next(ctx)
		}
		return pane.Async(later, func(batch T, err error) tea.Cmd {
			switch {
			case ctx.Err() != nil:
				return nil
			case err == nil:
				return tea.Batch(apply(batch), ask(every, ""))
			case err.Error() != shown:
				host.Fail(err)
			}
			return ask(every, err.Error())
		})
	}
	return ask(0, "")
}

func (d *Desk) apply(updates []session.Update) tea.Cmd {
	var cmds []tea.Cmd
	for _, update := range updates {
		t, now := d.tabOf(update.Session), update.Status
		before, unseen := t.Status, t != d.current || d.hidden
		t.Apply(update)
		// What a start replays is no news.
		news := len(update.Entries) > 0 && (now.State == session.Working || now.LastTurn != before.LastTurn)
		t.Unread = unseen && (t.Unread || news)
		d.rail.Set(now, t.Unread)
		if unseen {
			cmds = append(cmds, d.alert(before, now))
		}
		if now.State.Live() || now.Archived {
			d.wasLive = slices.DeleteFunc(d.wasLive, func(id string) bool { return id == now.ID })
		}
	}
	return tea.Batch(cmds...)
}

func (d *Desk) list(listing session.Listing) tea.Cmd {
	var cmds []tea.Cmd
	for _, status := range listing.Changed {
		if d.tabs[status.ID] == nil {
			d.rail.Set(status, false)
		}
	}
	for _, id := range listing.Removed {
		cmds = append(cmds, d.remove(id))
	}
	var pinned []string
	for _, project := range listing.Projects {
		if project.Pinned {
			pinned = append(pinned, project.Dir)
		}
	}
	d.rail.SetPinned(pinned)
	return tea.Batch(cmds...)
}

// tick redraws when a clock on screen next changes, and at no other time.
func (d *Desk) tick() tea.Cmd {
	wait := d.rail.NextChange()
	if t := d.current; t != nil && (t.Status.State == session.Working || t.Status.State == session.Starting) {
		if second := time.Second - time.Since(t.Status.Since)%time.Second; wait <= 0 || second < wait {
			wait = second
		}
	}
	const slack = 50 * time.Millisecond
	at := time.Now().Add(wait)
	if wait <= 0 || !d.tickAt.IsZero() && d.tickAt.Before(at.Add(slack)) {
		return nil
	}
	d.tickAt = at
	return tea.Tick(wait, func(time.Time) tea.Msg {
		return pane.Then(func() tea.Cmd {
			if d.tickAt.Equal(at) {
				d.tickAt = time.Time{}
			}
			return nil
		})
	})
}
