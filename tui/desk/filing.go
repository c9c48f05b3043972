package desk

import (
	"context"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/crew/worktree"
	"battlelab/acp/session"
	"battlelab/store/registry"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/rail"
	"battlelab/tui/widget/dialog"
)

// These act on the session on screen, or on the selected row while the rail has the focus.
var (
	rename  = keys.Declare("session.rename", "Rename the session", "prefix N", "f2").Slash("rename")
	archive = keys.Declare("session.archive", "Archive or unarchive", "prefix A").Slash("archive")
	fork    = keys.Declare("session.fork", "Fork the session", "prefix f").Slash("fork")

	renameRow  = keys.Declare("rail.rename", "Rename the selected session", "ctrl+e").Hint("rename")
	archiveRow = keys.Declare("rail.archive", "Archive or unarchive the selected session", "ctrl+a", "delete").Hint("archive")
	detachRow  = keys.Declare("rail.detach", "Detach the selected session", "ctrl+d").Hint("detach")
)

func (d *Desk) rowBindings(row *rail.Row) []keys.Binding {
	toggle := archiveRow.Do(func() tea.Cmd { return d.toggleArchived(row) })
	if row.Archived {
		toggle = toggle.Hinted("unarchive")
	}
	detach := detachRow.Do(func() tea.Cmd { return d.tabs[row.ID].Detach() }).Unless(keys.When(!row.State.Live(), "The session has no process here"))
	return append([]keys.Binding{toggle, renameRow.Call(func() { d.rename(row) }), detach}, d.filingBindings(row)...)
}

func (d *Desk) filingBindings(row *rail.Row) []keys.Binding {
	return []keys.Binding{
		rename.Call(func() { d.rename(row) }).With(func(title string) (tea.Cmd, error) {
			return pane.Attempt(d.Host, func() error { return d.Sessions.Rename(row.ID, title) }, nil), nil
		}),
		archive.Do(func() tea.Cmd { return d.toggleArchived(row) }),
		fork.Do(func() tea.Cmd { return d.with(row.ID, d.fork) }),
	}
}

func (d *Desk) rename(row *rail.Row) {
	dialog.Prompt(d.Host, "Rename the session", row.Title, func(title string) error { return d.Sessions.Rename(row.ID, title) })
}

func (d *Desk) toggleArchived(row *rail.Row) tea.Cmd {
	id, title := row.ID, row.Title
	if row.Archived {
		return pane.Attempt(d.Host, func() error { return d.Sessions.Unarchive(id) }, nil)
	}
	// Not held: ending a process may take seconds.
	file := func() tea.Cmd {
		var kept string
		work := func() (bool, error) {
			err := d.Sessions.Archive(context.Background(), id)
			status, missing := d.Sessions.Find(id)
			if w, found, _ := worktree.Of(d.Sessions, status.Dir); found && missing == nil { // only the notice depends on it
				kept = " " + w.Branch + " stays in /worktrees."
			}
			return missing == nil, err
		}
		return pane.Async(work, pane.Checked(d.Host, func(stored bool) tea.Cmd {
			if !stored {
				return d.remove(id)
			}
			d.Host.Notify("Archived " + title + "." + kept)
			return d.Archived(id)
		}))
	}
	if t := d.tabs[id]; t != nil {
		return t.BeforeEnding("Archive", file)
	}
	return file()
}

func (d *Desk) fork(s *session.Session) tea.Cmd {
	d.Host.Notify("Forking…")
	return pane.Async(func() (*session.Session, error) { return s.Fork(context.Background()) }, pane.Checked(d.Host, func(forked *session.Session) tea.Cmd {
		d.Host.Notify("Forked.")
		return d.shown(forked)
	}))
}

func (d *Desk) pin(project string, pinned bool) tea.Cmd {
	return pane.Attempt(d.Host, func() error {
		return d.Sessions.ChangeProject(project, func(p *registry.Project) { p.Pinned = pinned })
	}, nil)
}

// Quit ends the workbench, after asking if that would cut work short or lose anything.
func (d *Desk) Quit() tea.Cmd {
	var sessions []*session.Session
	for _, row := range d.Rows() {
		if t := d.tabs[row.ID]; t != nil {
			sessions = append(sessions, t.Session)
		}
	}
	passedOver := slices.Clone(d.wasLive)
	survey := func() (losses []string, _ error) {
		_ = d.Sessions.LetRest(passedOver) // at worst they are offered once more
		for _, s := range sessions {
			if work := append(s.Running(), s.Unkept()...); len(work) > 0 {
				losses = append(losses, s.Status().Name()+": "+strings.Join(work, "; "))
			}
		}
		return append(losses, d.Crew.Battles.Unfinished()...), nil
	}
	return pane.Fetch(d.Host, survey, func(losses []string) tea.Cmd {
		if len(losses) == 0 {
			return tea.Quit
		}
		dialog.Ask(d.Host, "Quit?", "Quitting ends or drops these:\n\n"+strings.Join(losses, "\n"),
			dialog.Answer{Label: "Stay"}, dialog.Answer{Label: "Quit", Do: func() tea.Cmd { return tea.Quit }})
		return nil
	})
}
