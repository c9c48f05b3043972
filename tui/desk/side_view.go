package desk

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/tui/pane"
	"battlelab/tui/tab"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

// sideColumn draws the right column from column x.
func (d *Desk) sideColumn(x, height int) pane.Frame {
	frame := pane.Frame{Lines: []string{text.Cut(d.sideNames(x, len(d.side.tabs)), sideWidth), ""}}
	frame.Stack(d.sideAt(x+1, sideWidth-2, height-tabBarHeight), " ", 1)
	return frame.Sized(height)
}

// sideNames draws the names of the first few tabs from column x. A mark leads the one that has the keys.
func (d *Desk) sideNames(x, few int) (names string) {
	for i, t := range d.side.tabs[:few] {
		shown, lead := i == d.side.chosen && d.sidePane() != nil, " "
		if shown && d.sideFocused() {
			lead = theme.Accent.Render(theme.Cursor)
		}
		label := lead + text.Tab(t.name, shown) + " "
		d.zones.Add(x+text.Width(names), 0, text.Width(label), 1, pane.OnClick(func() tea.Cmd {
			d.toggleSide(i)
			return nil
		}))
		names += label
	}
	return names
}

// sideAt draws the chosen tab below the tab bar. A click gives it the keys.
func (d *Desk) sideAt(x, width, height int) pane.Frame {
	shown, t := d.sidePane(), d.current
	height = max(height, 0)
	d.zones.Add(x, tabBarHeight, width, height, func(msg tea.Msg) tea.Cmd {
		if pane.Clicked(msg) {
			t.SetFocus(tab.Side)
		}
		return shown.Update(msg)
	})
	return shown.View(width, height).Sized(height).Focused(d.sideFocused())
}
