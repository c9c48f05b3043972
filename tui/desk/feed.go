package desk

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/fault"
	"battlelab/acp/session"
	"battlelab/tui/pane"
)

const listEvery = 200 * time.Millisecond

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
	return tea.Batch(d.restoreTabs(), d.followLearning(ctx), pane.Follow(ctx, d.Host, pane.StreamEvery, sub.Next, d.apply), pane.Follow(ctx, d.Host, listEvery, roster.Next, list))
}

func (d *Desk) apply(updates []session.Update) tea.Cmd {
	var cmds []tea.Cmd
	for _, update := range updates {
		if p := fault.Catch(func() { cmds = append(cmds, d.applyOne(update)) }); p != nil {
			d.abandon(update.Session)
			cmds = append(cmds, pane.Report(p))
		}
	}
	return tea.Batch(cmds...)
}

func (d *Desk) applyOne(update session.Update) tea.Cmd {
	now := update.Status
	if t := d.tabs[now.ID]; d.dropped[now.ID] && (t != nil || now.Archived) {
		if d.rail.Set(now, false); t != nil {
			t.Status = now
		}
		return nil
	}
	t := d.tabOf(update.Session)
	before, unseen := t.Status, t != d.current || d.hidden
	t.Apply(update)
	d.noteHandoff(now)
	cmd := d.recoverAnswers(t)
	// What a start replays is no news.
	news := len(update.Entries) > 0 && (now.State == session.Working || now.LastTurn != before.LastTurn)
	t.Unread = unseen && (t.Unread || news)
	d.rail.Set(now, t.Unread)
	if unseen {
		cmd = tea.Batch(cmd, d.alert(before, now))
	}
	if now.State.Live() || now.Archived {
		d.wasLive = slices.DeleteFunc(d.wasLive, func(id string) bool { return id == now.ID })
	}
	return cmd
}

func (d *Desk) list(listing session.Listing) tea.Cmd {
	var cmds []tea.Cmd
	for _, status := range listing.Changed {
		if d.noteHandoff(status); d.tabs[status.ID] == nil {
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
		wait = sooner(wait, time.Second-time.Since(t.Status.Since)%time.Second)
	}
	if shown, ok := d.side.followed.(clock); ok {
		wait = sooner(wait, shown.NextChange())
	}
	const slack = 50 * time.Millisecond
	at := time.Now().Add(wait)
	if wait <= 0 || !d.tickAt.IsZero() && d.tickAt.Before(at.Add(slack)) {
		return nil
	}
	if d.superseded != nil {
		close(d.superseded)
	}
	superseded := make(chan struct{})
	d.tickAt, d.superseded = at, superseded
	return func() tea.Msg {
		select {
		case <-superseded:
			return nil
		case <-time.After(time.Until(at)):
		}
		return pane.Then(func() tea.Cmd {
			if d.tickAt.Equal(at) {
				d.tickAt = time.Time{}
			}
			return nil
		})
	}
}

// sooner is the shorter of two waits, where 0 is for ever.
func sooner(a, b time.Duration) time.Duration {
	if a <= 0 || b > 0 && b < a {
		return b
	}
	return a
}
