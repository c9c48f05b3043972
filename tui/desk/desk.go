// Package desk is the Sessions page: the rail, the open tabs and the Overview, over the prompt line.
package desk

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/session"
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
	// tabs has every session that this process has touched, and open those in the tab bar.
	tabs    map[string]*tab.Tab
	open    []*tab.Tab
	current *tab.Tab
	// overview is set while the Overview takes the conversation's place on a narrow screen.
	overview, narrow bool
	ticking          bool
	zones            pane.Zones
}

// New returns an empty desk. New sessions start in dir unless another session suggests otherwise.
func New(shared tab.Shared, dir string) *Desk {
	d := &Desk{Shared: shared, dir: dir, tabs: map[string]*tab.Tab{}}
	d.rail = rail.New(d.Open)
	return d
}

func (d *Desk) tabOf(s *session.Session) *tab.Tab {
	if d.tabs[s.ID()] == nil {
		d.tabs[s.ID()] = tab.New(d.Shared, s, s.Status())
	}
	return d.tabs[s.ID()]
}

// Show brings a session on screen, with the composer ready.
func (d *Desk) Show(s *session.Session) {
	t := d.tabOf(s)
	if !slices.Contains(d.open, t) {
		d.open = append(d.open, t)
	}
	d.current, d.overview, t.Unread = t, false, false
	t.SetFocus(tab.Composer)
	d.rail.Set(t.Status, false)
	d.rail.SetCurrent(s.ID())
}

// Open shows a session by its id, reading its transcript first if need be.
func (d *Desk) Open(id string) tea.Cmd { return d.openThen(id, d.tick) }

// Enter implements [pane.Page].
func (d *Desk) Enter() tea.Cmd { return d.tick() }

func (d *Desk) openThen(id string, then func() tea.Cmd) tea.Cmd {
	if t := d.tabs[id]; t != nil {
		d.Show(t.Session)
		return then()
	}
	return d.Host.Hold(pane.Async(
		func() (*session.Session, error) { return d.Sessions.Open(id) },
		func(s *session.Session, err error) tea.Cmd {
			if err != nil {
				d.Host.Fail(err)
				return nil
			}
			d.Show(s)
			return then()
		}))
}

func (d *Desk) apply(update session.Update) {
	t := d.tabOf(update.Session)
	t.Apply(update)
	news := slices.ContainsFunc(update.Entries, func(e transcript.Entry) bool { return e.Kind != transcript.KindUser })
	t.Unread = t != d.current && (t.Unread || news && update.Status.State.Live())
	d.rail.Set(t.Status, t.Unread)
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

// Rows lists every session, as the rail orders them.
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
	return d.current.Update(msg)
}
