package desk

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/tui/agent"
	"battlelab/tui/changes"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/tab"
)

// sideTab is a tab of the right column. Its pane is made when it first shows for a session, and dropped when it
// is hidden. The pane may also be a [follower] and a [clock].
type sideTab struct {
	name string
	show *keys.Action
	open func(*tab.Tab) pane.Pane
}

// follower is a pane that has something to read or to wait for. Follow is called after every message with true
// while the pane is on screen, and with false when it goes.
type follower interface{ Follow(shown bool) tea.Cmd }

// clock is a pane that shows a time. NextChange is how long until it must be drawn again, or 0.
type clock interface{ NextChange() time.Duration }

func (d *Desk) sideTabs() []sideTab {
	return []sideTab{
		{"Overview", showOverview, d.newOverview},
		{"Agent", tab.ShowAgent, agent.New},
		{"Changes", changes.Show, changes.New},
	}
}

var (
	showOverview = keys.Declare("desk.overview", "Show or hide the Overview", "prefix o").Slash("overview")
	nextSide     = keys.Declare("side.next", "Next tab of the right column", "right").Hint("next tab")
	previousSide = keys.Declare("side.previous", "Previous tab of the right column", "left")
	widenSide    = keys.Declare("side.widen", "Widen the right column over the conversation, or not", "w").Hint("widen")
)

// side is the right column.
type side struct {
	tabs   []sideTab
	chosen int
	// over is set while it is widened, or while a narrow screen shows the Overview with the keys elsewhere.
	over bool
	// pane is the chosen tab's, for the session of. followed is the one that was last told that it shows.
	pane, followed pane.Pane
	of             *tab.Tab
}

func (d *Desk) sideFocused() bool { return d.current != nil && d.current.Focus() == tab.Side }

// sideOver reports whether the column is in the conversation's place.
func (d *Desk) sideOver() bool { return d.side.over || d.narrow && d.sideFocused() }

// filling reports whether a terminal has the whole width.
func (d *Desk) filling() bool {
	return d.zoomed && d.current.Status.Screen != nil && !d.railFocused() && !d.sideFocused()
}

// sidePane is the pane on screen, or nil.
func (d *Desk) sidePane() pane.Pane {
	s, t := &d.side, d.current
	// What the keys act on is never hidden.
	if t != nil && (t.Focus() == tab.Request || t.Focus() == tab.Conversation) {
		s.over = false
	}
	if t == nil || !d.sideOver() && (d.narrow || d.filling()) {
		s.pane, s.of = nil, nil
	} else if s.pane == nil || s.of != t {
		s.pane, s.of = s.tabs[s.chosen].open(t), t
	}
	return s.pane
}

func (d *Desk) followSide(shown bool) tea.Cmd {
	var cmds []tea.Cmd
	now := d.sidePane()
	if !shown {
		now = nil
	}
	if last, ok := d.side.followed.(follower); ok && d.side.followed != now {
		cmds = append(cmds, last.Follow(false))
	}
	d.side.followed = now
	if next, ok := now.(follower); ok {
		cmds = append(cmds, next.Follow(true))
	}
	return tea.Batch(cmds...)
}

func (d *Desk) chooseSide(i int) {
	if s := &d.side; i != s.chosen {
		s.chosen, s.pane = i, nil
	}
}

func (d *Desk) sideIndex(show *keys.Action) int {
	return slices.IndexFunc(d.side.tabs, func(t sideTab) bool { return t.show == show })
}

// enterSide shows a tab and gives it the keys.
func (d *Desk) enterSide(i int) {
	d.chooseSide(i)
	d.current.SetFocus(tab.Side)
}

func (d *Desk) leaveSide() {
	if d.side.over = false; d.sideFocused() {
		d.current.Arrive()
	}
}

// toggleSide goes to a tab, or back from it. The Overview in the conversation's place leaves the keys where they
// are: it has no actions, and one may write a message while reading it.
func (d *Desk) toggleSide(i int) {
	switch {
	case i == d.side.chosen && (d.sideFocused() || d.side.over && i == d.sideIndex(showOverview)):
		d.leaveSide()
	case d.narrow && i == d.sideIndex(showOverview):
		d.chooseSide(i)
		if d.side.over = true; !d.railFocused() {
			d.current.SetFocus(tab.Composer)
		}
	default:
		d.enterSide(i)
	}
}

// sideKeys are on offer while the column has the focus.
func (d *Desk) sideKeys() []keys.Binding {
	s := &d.side
	by := func(n int) func() { return func() { d.chooseSide((s.chosen + n + len(s.tabs)) % len(s.tabs)) } }
	bindings := append(d.sidePane().Bindings(), tab.Back.Call(d.leaveSide).Hinted("back"), nextSide.Call(by(1)), previousSide.Call(by(-1)))
	if d.narrow {
		return bindings
	}
	widen := widenSide.Call(func() { s.over = !s.over })
	if s.over {
		widen = widen.Hinted("narrow")
	}
	return append(bindings, widen)
}

// sideBindings are on offer wherever the focus is.
func (d *Desk) sideBindings() (bindings []keys.Binding) {
	for i, t := range d.side.tabs {
		bindings = append(bindings, t.show.Call(func() { d.toggleSide(i) }))
	}
	shown, ok := d.sidePane().(*overviewPane)
	if !ok {
		shown = &overviewPane{}
	}
	return append(bindings, shown.glance()...)
}
