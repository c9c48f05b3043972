package desk

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

const (
	// Below these widths the right column takes turns with the conversation, and the rail shows only while it has the focus.
	threeColumns = 110
	twoColumns   = 60

	sideWidth    = 32
	tabBarHeight = 2
)

// Resize comes before the frame, so that a tab that it uncovers can start to follow its subject.
func (d *Desk) Resize(width int) {
	if narrow := width < threeColumns; narrow != d.narrow {
		d.narrow, d.side.over = narrow, false
	}
}

// View implements [pane.Pane].
func (d *Desk) View(width, height int) pane.Frame {
	d.zones.Reset()
	d.sidePane()
	d.rail.SetFocused(d.railFocused())
	var prompt pane.Frame
	if d.current != nil {
		prompt = d.current.Prompt(width, max(height/3, 2))
		d.zones.Add(0, height-len(prompt.Lines), width, len(prompt.Lines), d.current.PromptMouse)
	} else {
		prompt.Add(text.Rule("", "", width, theme.Dim))
	}
	frame := d.columns(width, max(height-len(prompt.Lines), 0))
	frame.Stack(prompt, "", 0)
	return frame.Sized(height)
}

func (d *Desk) columns(width, height int) pane.Frame {
	if !d.railFocused() && (width < twoColumns || d.filling()) {
		return d.middle(0, width, height)
	}
	railWidth := min(max(width/5, 20), 32)
	if width < twoColumns {
		railWidth = width
	}
	d.zones.Add(0, 0, railWidth, height, d.rail.Update)
	left := d.rail.View(railWidth, height).Sized(height)
	if width < twoColumns {
		return left
	}
	rest := width - railWidth - 1
	if d.narrow || d.side.over || d.current == nil {
		return left.Beside(railWidth, d.middle(railWidth+1, rest, height))
	}
	rest -= sideWidth + 1
	return left.Beside(railWidth, d.middle(railWidth+1, rest, height).Beside(rest, d.sideColumn(width-sideWidth, height)))
}

// middle draws the tab bar and the current session, from column x.
func (d *Desk) middle(x, width, height int) pane.Frame {
	if d.current == nil {
		return d.welcome(width, height)
	}
	frame := pane.Frame{Lines: []string{d.tabBar(x, width), ""}}
	inner, room := max(width-2, 1), max(height-tabBarHeight, 0)
	if d.sideOver() {
		frame.Stack(d.sideAt(x+1, inner, room), " ", 1)
	} else {
		frame.Stack(d.current.View(inner, room), " ", 1)
		d.zones.Add(x+1, tabBarHeight, inner, room, d.current.Update)
	}
	return frame.Sized(height)
}

func (d *Desk) tabBar(x, width int) string {
	right := ""
	if d.narrow || d.side.over {
		few, namesWidth := len(d.side.tabs), 0
		if len(d.open) > 1 && !d.sideOver() {
			few = 1 // the sessions need the room, and the first leads to the others
		}
		for _, t := range d.side.tabs[:few] {
			namesWidth += text.Width(t.name) + 2
		}
		right = d.sideNames(x+width-namesWidth, few)
	}
	const narrowest, widest = 18, 48
	const wandMark = "✦ "
	room := width - text.Width(right) - 1
	fit := max(min(room/narrowest, len(d.open)), 1)
	first := max(slices.Index(d.open, d.currentID())-fit+1, 0)
	room -= text.Width(wandMark)
	bar := ""
	// more counts the tabs that do not fit on one side, and leads to the nearest.
	more := func(label, nearest string) {
		d.zones.Add(x+text.Width(bar), 0, text.Width(label), 1, pane.OnClick(func() tea.Cmd { return d.Open(nearest) }))
		bar += theme.Dim.Render(label)
	}
	after := d.open[first+fit:]
	if len(d.open) > fit {
		room -= len(" <0 0>")
	}
	if first > 0 {
		more(fmt.Sprintf(" ‹%d", first), d.open[first-1])
	}
	for _, id := range d.open[first : first+fit] {
		row, current := d.rail.Row(id), id == d.currentID() && !d.sideOver()
		if row == nil {
			continue // the rail is still being read
		}
		title, click := text.Tab(text.Cut(row.Title, min(room/fit, widest)-8), current), func() tea.Cmd { return d.Open(id) }
		if current {
			title, click = title+theme.Dim.Render(" ✎"), func() tea.Cmd { d.rename(row); return nil }
		}
		label := " " + row.Badge.Sign() + " " + row.Glyph + " " + title + " "
		d.zones.Add(x+text.Width(bar), 0, text.Width(label), 1, pane.OnClick(click))
		if bar += label; current {
			d.zones.Add(x+text.Width(bar), 0, text.Width(wandMark), 1, pane.OnClick(func() tea.Cmd { return d.wand(id) }))
			bar += theme.Dim.Render(wandMark)
		}
	}
	if len(after) > 0 {
		more(fmt.Sprintf("%d› ", len(after)), after[0])
	}
	return text.Spread(bar, right, width)
}

func (d *Desk) welcome(width, height int) pane.Frame {
	hint := func(action *keys.Action, does string) string { return text.Hint(text.Fit(action.Key(), 10), does) }
	return pane.Centred(width, height,
		theme.Bold.Render("All your coding agents, in one place."), "",
		hint(keys.NewSession, "start a session"),
		hint(keys.Palette, "find a command or a session"),
		hint(keys.Library, "write templates and keep variables"),
		hint(keys.Help, "see every key"),
		hint(keys.Quit, "quit"), "",
		"No agent installed yet? Quit and run",
		theme.Accent.Render("battlelab demo")+" to try a scripted one.",
	)
}
