package desk

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/fault"
	"battlelab/acp/session"
	"battlelab/tui/tab"
)

// Archived drops the tab of a session that has been archived, so that its transcript and its screen leave memory.
func (d *Desk) Archived(id string) tea.Cmd {
	if t := d.tabs[id]; t != nil {
		if t.KeepDraft(); t.Session.Status().Unsaved == nil {
			d.rail.Set(t.Session.Status(), false)
			d.dropTab(id)
		}
	}
	return d.closeTab(id)
}

func (d *Desk) dropTab(id string) {
	delete(d.tabs, id)
	d.dropped[id] = true
	d.rail.CloseTree(id)
}

// Abandon closes the tab on screen after a panic, and reports whether there was one. Its session goes on.
func (d *Desk) Abandon() bool {
	t := d.current
	if t != nil {
		d.abandon(t.Session)
	}
	return t != nil
}

// abandon leaves a blank tab, through which the session is still counted, stopped and asked about at a quit.
func (d *Desk) abandon(s *session.Session) {
	id, broken := s.ID(), d.tabs[s.ID()]
	d.dropTab(id)
	d.open = slices.DeleteFunc(d.open, func(open string) bool { return open == id })
	if d.currentID() == id {
		d.current, d.side.over = nil, false
		d.rail.SetCurrent("")
	}
	if broken == nil {
		return
	}
	// Whatever made the tab fail may fail these too, and it has been reported.
	_ = fault.Catch(broken.KeepDraft)
	_ = fault.Catch(func() { d.tabs[id] = tab.New(d.Shared, s, broken.Status) })
	if d.watched == broken {
		d.watched = nil
		_ = fault.Catch(func() { broken.Watch(false, false) })
	}
}
