package desk

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/assist/digest"
	"battlelab/tui/keys"
	"battlelab/tui/overview"
	"battlelab/tui/pane"
	"battlelab/tui/tab"
	"battlelab/tui/widget/text"
)

var (
	overviewDown = keys.Declare("desk.overview_down", "Scroll the Overview down", "alt+pgdown")
	overviewUp   = keys.Declare("desk.overview_up", "Scroll the Overview up", "alt+pgup")
)

// overviewPane is the Overview as a tab of the right column.
type overviewPane struct {
	tab.Scroll
	tab   *tab.Tab
	links func() []overview.Link
}

func (d *Desk) newOverview(t *tab.Tab) pane.Pane { return &overviewPane{tab: t, links: d.links} }

// revealOverview shows its top, where a new note is.
func (d *Desk) revealOverview() {
	d.side.chosen, d.side.pane, d.zoomed = d.sideIndex(showOverview), nil, false
	if d.narrow && d.current != nil {
		d.side.over = true
		d.current.SetFocus(tab.Composer)
	}
}

// glance scrolls it while the keys are elsewhere.
func (o *overviewPane) glance() []keys.Binding {
	fits := keys.When(o.Fits(), "No part of the Overview is out of view")
	return []keys.Binding{overviewDown.Call(o.PageDown).Unless(fits), overviewUp.Call(o.PageUp).Unless(fits)}
}

func (o *overviewPane) NextChange() time.Duration {
	return sooner(o.tab.Note(digest.Recap).NextChange(), o.tab.Note(digest.Review).NextChange())
}

func (o *overviewPane) Update(msg tea.Msg) tea.Cmd {
	o.Wheel(msg)
	return nil
}

func (o *overviewPane) View(width, height int) pane.Frame {
	t := o.tab
	lines := overview.View(t.Status, t.Dir(), width, overview.Extras{Recap: t.Note(digest.Recap), Review: t.Note(digest.Review), Links: o.links()})
	if len(lines) <= height || height < 2 {
		return pane.Frame{Lines: o.Window(lines, len(lines))}
	}
	frame := pane.Frame{Lines: o.Window(lines, height-1)}
	hint := text.Hint(overviewDown.Key(), "more")
	if o.AtEnd() {
		hint = text.Hint(overviewUp.Key(), "back")
	}
	frame.Add(text.Cut(hint, width))
	return frame
}
