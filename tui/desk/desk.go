// Package desk is the Sessions page: the rail, the open tabs and the right column, over the prompt line.
package desk

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/session"
	"battlelab/store/registry"
	"battlelab/store/transcript"
	"battlelab/tui/pane"
	"battlelab/tui/rail"
	"battlelab/tui/tab"
)

// Desk is the page. It is a [pane.Page].
type Desk struct {
	tab.Shared
	dir  string
	rail *rail.Rail
	// tabs has every session that this process has touched. open has the ids in the tab bar, some of which it may not have yet.
	tabs    map[string]*tab.Tab
	open    []string
	current *tab.Tab
	// dropped has the sessions whose tab is gone or blank. It is filled from the session when it is next needed.
	dropped map[string]bool
	// watched is the tab that was on screen after the last message.
	watched *tab.Tab
	// zoomed is set while a terminal pane takes the whole width.
	zoomed bool
	// narrow is set while the screen has no room for the right column.
	narrow bool
	side   side
	// handedTo has the sessions that took over from each.
	handedTo map[string][]string
	// recovered has the state in which each delegate of an earlier process was last looked at.
	recovered map[string]transcript.Status
	// hidden is set while the user is looking at another page or another window.
	hidden bool
	// wasLive has the sessions that the last workbench left live, and foreign counts conversations on offer for import.
	wasLive []string
	foreign int
	// tickAt is when the clocks are next redrawn, or zero.
	tickAt time.Time
	// superseded ends the wait for tickAt, when a sooner one takes its place.
	superseded chan struct{}
	zones      pane.Zones
}

// New returns an empty desk. New sessions start in dir unless another session suggests otherwise.
func New(shared tab.Shared, dir string) *Desk {
	d := &Desk{Shared: shared, dir: dir, tabs: map[string]*tab.Tab{}, handedTo: map[string][]string{}, recovered: map[string]transcript.Status{}}
	d.dropped, d.side.tabs = map[string]bool{}, d.sideTabs()
	d.rail = rail.New(rail.Options{
		ArchiveDays: shared.Sessions.Settings.ArchiveDays, Now: time.Now,
		Open: d.Open, Actions: d.rowBindings, Pin: d.pin, Tree: d.openTree, Below: d.below,
	})
	return d
}

func (d *Desk) tabOf(s *session.Session) *tab.Tab {
	if d.tabs[s.ID()] == nil {
		d.tabs[s.ID()] = tab.New(d.Shared, s, s.Status())
	}
	if d.dropped[s.ID()] {
		d.tabs[s.ID()].Apply(session.Update{Session: s, Status: s.Status(), Entries: s.Entries()})
		delete(d.dropped, s.ID())
	}
	return d.tabs[s.ID()]
}

// Show brings a session on screen, ready for typing.
func (d *Desk) Show(s *session.Session) {
	t := d.tabOf(s)
	if !slices.Contains(d.open, s.ID()) {
		d.open = append(d.open, s.ID())
	}
	d.current, d.side.over, t.Unread = t, false, false
	t.Arrive()
	d.rail.Set(t.Status, false)
	d.rail.SetCurrent(s.ID())
}

// Open shows a session by its id, reading its transcript first if need be.
func (d *Desk) Open(id string) tea.Cmd { return d.openThen(id, d.tick) }

// Enter implements [pane.Page].
func (d *Desk) Enter() tea.Cmd { return d.tick() }

func (d *Desk) openThen(id string, then func() tea.Cmd) tea.Cmd {
	return d.with(id, func(s *session.Session) tea.Cmd {
		d.Show(s)
		d.keepTabs()
		return then()
	})
}

// with calls do with a session, reading it from the registry first if need be.
func (d *Desk) with(id string, do func(*session.Session) tea.Cmd) tea.Cmd {
	if t := d.tabs[id]; t != nil {
		return do(t.Session)
	}
	return pane.Fetch(d.Host, func() (*session.Session, error) { return d.Sessions.Open(id) }, do)
}

func (d *Desk) currentID() string {
	if d.current == nil {
		return ""
	}
	return d.current.Session.ID()
}

func (d *Desk) keepTabs() {
	d.Sessions.SaveDesk(registry.Desk{Tabs: slices.Clone(d.open), Current: d.currentID()})
}

// closeTab takes a session out of the tab bar. If it was on screen, the one before it takes its place.
func (d *Desk) closeTab(id string) tea.Cmd {
	i := slices.Index(d.open, id)
	if i < 0 {
		return nil
	}
	d.open = slices.Delete(d.open, i, i+1)
	if d.currentID() == id {
		inRail := d.railFocused()
		d.current = nil
		if d.rail.SetCurrent(""); len(d.open) > 0 {
			return d.openThen(d.open[max(i-1, 0)], func() tea.Cmd {
				if inRail { // or the next Enter, meant for a row, would send this session's draft
					d.current.SetFocus(tab.Elsewhere)
				}
				return d.tick()
			})
		}
	}
	d.keepTabs()
	return nil
}

// remove forgets a session that no longer exists.
func (d *Desk) remove(id string) tea.Cmd {
	delete(d.tabs, id)
	d.rail.Remove(id)
	return d.closeTab(id)
}

// Count is the number of sessions for which a test holds.
func (d *Desk) Count(test func(*tab.Tab) bool) (n int) {
	for _, t := range d.tabs {
		if test(t) {
			n++
		}
	}
	return n
}

// Rows lists the sessions that are not archived, as the rail orders them.
func (d *Desk) Rows() []*rail.Row { return d.rail.Rows() }

func (d *Desk) railFocused() bool { return d.current == nil || d.current.Focus() == tab.Elsewhere }

// Update implements [pane.Pane].
func (d *Desk) Update(msg tea.Msg) tea.Cmd {
	if _, mouse := msg.(tea.MouseMsg); mouse {
		return d.zones.Route(msg)
	}
	if d.railFocused() {
		return d.rail.Update(msg)
	}
	if d.sideFocused() {
		return d.sidePane().Update(msg)
	}
	return d.current.Update(msg)
}

// TakesAllKeys implements [pane.Program].
func (d *Desk) TakesAllKeys() bool { return d.current != nil && d.current.TakesAllKeys() }

// Watch implements [pane.Program].
func (d *Desk) Watch(shown, focused bool) tea.Cmd {
	if d.watched != nil && d.watched != d.current {
		d.watched.Watch(false, false)
	}
	side := d.followSide(shown)
	if d.watched = d.current; d.current == nil {
		return side
	}
	return tea.Batch(side, d.current.Watch(shown && !d.sideOver(), focused))
}

// Settle follows every message. hidden says that the user is looking elsewhere.
func (d *Desk) Settle(hidden bool) tea.Cmd {
	d.hidden = hidden
	for _, t := range d.tabs {
		t.KeepDraft()
	}
	if t := d.current; t != nil && t.Unread && !hidden {
		t.Unread = false
		d.rail.Set(t.Status, false)
	}
	if d.current == nil {
		return d.tick()
	}
	return tea.Batch(d.tick(), d.current.RecallNotes())
}
