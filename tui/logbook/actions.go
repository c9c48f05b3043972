package logbook

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/session"
	"battlelab/store/registry"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/widget/dialog"
)

var (
	up       = keys.Declare("logbook.up", "Select the row above", "up")
	down     = keys.Declare("logbook.down", "Select the row below", "down")
	pageUp   = keys.Declare("logbook.page_up", "Move up a page of the Logbook", "pgup")
	pageDown = keys.Declare("logbook.page_down", "Move down a page of the Logbook", "pgdown")
	read     = keys.Declare("logbook.read", "Read the conversation", "enter").Hint("read")
	back     = keys.Declare("logbook.back", "Close the conversation or the answer, or clear the search", "esc").Hint("back")
	ask      = keys.Declare("logbook.ask", "Ask the model what is typed, as a question about your sessions", "ctrl+o").Hint("ask")
	filter   = keys.Declare("logbook.filter", "Filter by project, harness or date", "tab").Hint("filter")
	resume   = keys.Declare("logbook.resume", "Resume the session", "ctrl+r").Hint("resume")
	save     = keys.Declare("logbook.export", "Export the conversation to a file", "ctrl+s").Hint("export")
	remove   = keys.Declare("logbook.delete", "Delete the session for good", "ctrl+x").Hint("delete")
	optOut   = keys.Declare("logbook.opt_out", "Stop or start keeping the project's transcripts", "ctrl+l").Hint("opt out")
	erase    = keys.Declare("logbook.erase", "Erase known secrets from stored text", "ctrl+g").Hint("erase secrets")
)

// Bindings implements [pane.Pane].
func (l *Logbook) Bindings() []keys.Binding {
	if l.reader != nil {
		return append(append(l.reader.Bindings(), back.Call(func() { l.reader = nil })), l.sessionBindings()...)
	}
	by := func(n int) func() { return func() { l.list.Select(l.list.Selected() + n) } }
	bindings := append([]keys.Binding{l.onRow(read, l.read), ask.Do(l.ask), filter.Call(func() { l.pickFilter(l.facets()...) })}, l.sessionBindings()...)
	page := func(n int) func() { return by(n * l.listHeight) }
	if l.answer != nil {
		page = func(n int) func() { return func() { l.answer.scroll(n) } }
		bindings = append(bindings, back.Do(func() tea.Cmd {
			l.answer = nil
			return l.search(false)
		}))
	} else if !l.query.Empty() {
		bindings = append(bindings, back.Do(func() tea.Cmd {
			l.query.SetText("")
			return l.search(false)
		}).Hinted("clear"))
	}
	return append(bindings,
		l.onRow(optOut, l.askToOptOut), erase.Do(l.askToErase),
		up.Call(by(-1)), down.Call(by(1)), pageUp.Call(page(-1)), pageDown.Call(page(1)),
	)
}

func (l *Logbook) sessionBindings() []keys.Binding {
	return []keys.Binding{l.onRow(resume, l.resume), l.onRow(save, l.askToExport), l.onRow(remove, l.askToDelete)}
}

// onRow binds an action to the conversation being read, or else to the selected row once the search has caught up.
func (l *Logbook) onRow(action *keys.Action, do func(row) tea.Cmd) keys.Binding {
	var run func() tea.Cmd
	run = func() tea.Cmd {
		switch {
		case l.reader != nil:
			return do(l.reader.row)
		case l.pending != nil:
			l.pending.then = run
		case len(l.rows) > 0:
			return do(l.rows[l.list.Selected()])
		}
		return nil
	}
	return action.Do(run).Unless(keys.When(l.reader == nil && l.pending == nil && len(l.rows) == 0, "No session is selected"))
}

// Leave implements [pane.Guard], so that a key that waits for a search does not act on another page.
func (l *Logbook) Leave(then func() tea.Cmd) tea.Cmd {
	if l.pending != nil {
		l.pending.then = nil
	}
	return then()
}

func (l *Logbook) resume(r row) tea.Cmd {
	return pane.Fetch(l.host, func() (*session.Session, error) { return l.Sessions.Open(r.ID) }, func(s *session.Session) tea.Cmd {
		if s.Status().Elsewhere == nil { // otherwise its tab says where it is
			s.Start(session.Choices{})
		}
		return l.Show(r.ID)
	})
}

func (l *Logbook) askToDelete(r row) tea.Cmd {
	work := func() (string, error) { return "Deleted " + r.Name() + ".", l.Sessions.Delete(l.ctx, r.ID) }
	confirmed := func() tea.Cmd {
		l.reader = nil
		l.host.Notify("Deleting…")
		return pane.Async(work, func(done string, err error) tea.Cmd {
			if l.host.Notify(done); err != nil {
				l.host.Fail(err)
			}
			return l.reload()
		})
	}
	return pane.Fetch(l.host, func() ([]string, error) { return l.Sessions.Running(r.ID), nil }, func(running []string) tea.Cmd {
		body := fmt.Sprintf("“%s” goes, with its transcript, sent history and log. This cannot be undone. %s keeps its own copy.", r.Name(), r.Harness.Name)
		if len(running) > 0 {
			body += "\n\nIt also ends:\n" + strings.Join(running, "\n")
		}
		dialog.Ask(l.host, "Delete for good?", body, dialog.Answer{Label: "Keep it"}, dialog.Answer{Label: "Delete for good", Do: confirmed})
		return nil
	})
}

func (l *Logbook) askToOptOut(r row) tea.Cmd {
	stopping, name := !l.unlogged[r.Project], l.showPath(r.Project)
	title, body := "Keep transcripts again", "From now on, the conversations in "+name+" are stored and can be searched."
	if stopping {
		title, body = "Stop keeping transcripts", "From now on, no transcript, draft, sent history or log is stored for "+name+
			", by any window. Its sessions stay listed and can be resumed.\n\nWhat is stored already stays until you delete those sessions."
	}
	change := func() error {
		return l.Sessions.ChangeProject(r.Project, func(p *registry.Project) { p.Unlogged = stopping })
	}
	dialog.Ask(l.host, title+"?", body, dialog.Answer{Label: "Leave it as it is"}, dialog.Answer{Label: title, Do: func() tea.Cmd {
		return pane.Attempt(l.host, change, func() { l.unlogged[r.Project] = stopping })
	}})
	return nil
}
