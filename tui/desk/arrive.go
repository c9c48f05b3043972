package desk

import (
	"context"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/session"
	"battlelab/store/registry"
	"battlelab/store/transcript"
	"battlelab/tui/adopt"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/widget/text"
)

var (
	resumeAll = keys.Declare("desk.resume_all", "Resume all that were live", "prefix R")
	importOld = keys.Declare("desk.import", "Import outside conversations", "prefix i").Slash("import")
)

// lastDesk is the tabs that a restart brings back.
type lastDesk struct {
	open    []string
	current *session.Session
}

func (d *Desk) restoreTabs() tea.Cmd {
	choosing := d.current == nil
	read := func() (last lastDesk, err error) {
		saved, err := d.Sessions.Desk()
		for _, id := range saved.Tabs {
			if status, err := d.Sessions.Find(id); err == nil && !status.Archived {
				last.open = append(last.open, id)
			}
		}
		if err == nil && choosing && len(last.open) > 0 {
			last.current, err = d.Sessions.Open(last.open[max(slices.Index(last.open, saved.Current), 0)])
		}
		return last, err
	}
	restore := func(last lastDesk) tea.Cmd {
		d.open = append(slices.DeleteFunc(last.open, func(id string) bool { return slices.Contains(d.open, id) }), d.open...)
		if last.current != nil {
			d.Show(last.current)
		} else if !choosing {
			d.keepTabs()
		}
		return nil
	}
	if choosing { // keys typed meanwhile are meant for the session that comes up
		return pane.Fetch(d.Host, read, restore)
	}
	return pane.Async(read, pane.Checked(d.Host, restore))
}

// arrive does what follows from the first list of the stored sessions.
func (d *Desk) arrive(ctx context.Context, listing session.Listing) tea.Cmd {
	for _, status := range listing.Changed {
		if t := d.tabs[status.ID]; status.WasLive && status.Elsewhere == nil && !status.Archived && (t == nil || !t.Status.State.Live()) {
			d.wasLive = append(d.wasLive, status.ID)
		}
	}
	offer := func() (int, error) { return d.Sessions.OfferImport(ctx, d.dir), nil }
	return tea.Batch(d.recallHistory(), pane.Async(offer, func(n int, _ error) tea.Cmd {
		d.foreign = n
		return nil
	}))
}

// recallHistory lets Up reach what the user typed before this start.
func (d *Desk) recallHistory() tea.Cmd {
	const most = 50
	return pane.Async(func() ([]registry.Sent, error) { return d.Sessions.History(most) }, pane.Checked(d.Host, func(sent []registry.Sent) tea.Cmd {
		for _, message := range slices.Backward(sent) {
			if message.Author == transcript.ByUser {
				d.History.Add(session.Message{Text: message.Text, Command: message.Command}.Literal())
			}
		}
		return nil
	}))
}

// Offer is what the top bar suggests after a start, or "".
func (d *Desk) Offer() string {
	switch {
	case len(d.wasLive) > 0:
		return text.Hint(resumeAll.Key(), fmt.Sprintf("resumes the %d left live", len(d.wasLive)))
	case d.foreign > 0:
		return text.Hint(importOld.Key(), "imports "+text.Count(d.foreign, "conversation"))
	}
	return ""
}

func (d *Desk) arrivalBindings() []keys.Binding {
	return []keys.Binding{
		resumeAll.Do(d.resumeAll).Unless(keys.When(len(d.wasLive) == 0, "No session was left live")),
		importOld.Do(d.importOld),
	}
}

func (d *Desk) resumeAll() tea.Cmd {
	var cmds []tea.Cmd
	for _, id := range d.wasLive {
		cmds = append(cmds, d.with(id, func(s *session.Session) tea.Cmd {
			s.Start(session.Choices{})
			return nil
		}))
	}
	d.wasLive = nil
	return tea.Batch(cmds...)
}

func (d *Desk) importOld() tea.Cmd {
	d.foreign = 0
	options := adopt.Options{Sessions: d.Sessions, Dir: d.dir, Imported: func(imported []*session.Session) tea.Cmd {
		if len(imported) == 0 {
			return nil
		}
		return d.shown(imported[0])
	}}
	if d.current != nil {
		options.Dir = d.current.Status.Dir
	}
	return adopt.Open(d.Host, options)
}

func (d *Desk) shown(s *session.Session) tea.Cmd { return d.Open(d.tabOf(s).Session.ID()) }
