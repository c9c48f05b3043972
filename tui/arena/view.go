package arena

import (
	"fmt"
	"strings"

	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

const (
	labelWidth  = 6
	gap         = 3
	leastColumn = 18
)

func (c *comparison) View(width, height int) pane.Frame {
	shown := min(max((width-labelWidth)/(leastColumn+gap), 1), len(c.columns))
	c.each = max((width-labelWidth)/shown-gap, 1)
	c.first = min(max(c.first, c.selected-shown+1), c.selected, len(c.columns)-shown)
	var frame pane.Frame
	across := func(label string, cell func(i int) string) {
		var line strings.Builder
		line.WriteString(theme.Dim.Render(text.Fit(label, labelWidth)))
		for i := c.first; i < c.first+shown; i++ {
			edge := theme.Dim.Render(theme.Divider)
			if i == c.selected {
				edge = theme.Accent.Render(theme.Cursor)
			}
			line.WriteString(" " + edge + " " + text.Fit(cell(i), c.each))
		}
		frame.Add(text.Cut(line.String(), width))
	}

	frame.Add(c.heading(width, shown)...)
	across("", func(i int) string { return theme.Bold.Render(c.line(c.battle.Contenders[i].Name)) })
	for _, row := range Rows(c.battle) {
		across(row.Label, func(i int) string { return row.Cells[i].Style.Render(c.line(row.Cells[i].Text)) })
	}
	across("", func(int) string { return theme.Dim.Render(strings.Repeat(theme.Rule, c.each)) })

	bodies, longest := make([][]string, len(c.columns)), 0
	for i := c.first; i < c.first+shown; i++ {
		bodies[i] = c.columns[i].draw(c.Options, c.battle.Contenders[i], c.each)
		longest = max(longest, len(bodies[i]))
	}
	c.page = max(height-len(frame.Lines), 0)
	c.top = max(min(c.top, longest-c.page), 0)
	for y := c.top; y < c.top+c.page; y++ {
		var label string
		switch {
		case y == 0:
			label = "Answer"
		case y == c.top:
			label = "↑ more"
		case y == c.top+c.page-1 && y < longest-1:
			label = "↓ more"
		}
		across(label, func(i int) string {
			if y < len(bodies[i]) {
				return bodies[i][y]
			}
			return ""
		})
	}
	return frame.Sized(min(len(frame.Lines), height))
}

// heading is the message, and a line on what is most pressing.
func (c *comparison) heading(width, shown int) []string {
	b := c.battle
	facts := fmt.Sprintf("from %.7s", b.Base)
	if shown < len(c.columns) {
		facts = fmt.Sprintf("%d to %d of %d", c.first+1, c.first+shown, len(c.columns))
	}
	var note string
	switch i := c.waiting(); {
	case c.busy != "":
		note = theme.Accent.Render(theme.Running + " " + c.busy + theme.Ellipsis)
	case i >= 0:
		note = (theme.Warn + theme.Bold).Render(theme.NeedsYou + " " + c.line(b.Contenders[i].Name) + " needs you: press " + attend.Key())
	case b.LeftOut > 0:
		note = theme.Warn.Render(theme.Caution + " " + LeftOut(b.LeftOut))
	case b.Check != "":
		note = theme.Dim.Render("$ " + c.line(b.Check))
	}
	message := theme.Accent.Render(theme.Prompt) + " " + text.Cut(c.message, width-text.Width(facts)-4)
	return []string{text.Cut(text.Spread(message, theme.Dim.Render(facts), width), width), text.Cut(note, width)}
}
