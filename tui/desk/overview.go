package desk

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/acp/assist/digest"
	"battlelab/tui/keys"
	"battlelab/tui/overview"
	"battlelab/tui/pane"
	"battlelab/tui/tab"
	"battlelab/tui/widget/list"
	"battlelab/tui/widget/text"
)

var (
	overviewDown = keys.Declare("desk.overview_down", "Scroll the Overview down", "alt+pgdown")
	overviewUp   = keys.Declare("desk.overview_up", "Scroll the Overview up", "alt+pgup")
)

// scroll is the Overview's first line on screen, and how far a key moves it. page is 0 where all of it fits.
type scroll struct{ top, page int }

func (d *Desk) scrollBindings() []keys.Binding {
	fits := keys.When(d.scroll.page == 0, "No part of the Overview is out of view")
	return []keys.Binding{
		overviewDown.Call(func() { d.scroll.top += d.scroll.page }).Unless(fits),
		overviewUp.Call(func() { d.scroll.top -= d.scroll.page }).Unless(fits),
	}
}

// revealOverview shows its top, where a new note is.
func (d *Desk) revealOverview() {
	d.scroll.top, d.zoomed = 0, false
	if d.narrow && d.current != nil {
		d.overview = true
		d.current.SetFocus(tab.Composer)
	}
}

// overviewAt draws the Overview for an area of the page.
func (d *Desk) overviewAt(x, y, width, height int) pane.Frame {
	t := d.current
	lines := overview.View(t.Status, t.Dir(), width, overview.Extras{Recap: t.Note(digest.Recap), Review: t.Note(digest.Review), Links: d.links()})
	if len(lines) <= height || height < 2 {
		return pane.Frame{Lines: lines}
	}
	d.zones.Add(x, y, width, height, func(msg tea.Msg) tea.Cmd {
		if wheel, ok := msg.(tea.MouseWheelMsg); ok {
			d.scroll.top += list.Wheel(wheel)
		}
		return nil
	})
	page := height - 1
	d.scroll = scroll{top: max(min(d.scroll.top, len(lines)-page), 0), page: page}
	hint := text.Hint(overviewDown.Key(), "more")
	if d.scroll.top+page == len(lines) {
		hint = text.Hint(overviewUp.Key(), "back")
	}
	return pane.Frame{Lines: append(lines[d.scroll.top:][:page], text.Cut(hint, width))}
}
