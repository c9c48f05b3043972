package tree

import (
	"cmp"
	"fmt"
	"time"

	"battlelab/tui/badge"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

// Heading is the line that comes before the first row of a part, or "".
func (r Row) Heading() string {
	if r.heading == "" {
		return ""
	}
	return "  " + theme.Dim.Render(r.heading)
}

// Height is the number of lines that [Outline.Draw] gives.
func (r Row) Height() int {
	if r.Child == nil {
		return 1
	}
	return 2
}

// Draw draws a row after a lead of one cell, with its name in a style.
func (o *Outline) Draw(row Row, lead string, name theme.Style, width int, now time.Time) []string {
	if row.Child == nil {
		mark := theme.Folded
		if o.unfolded {
			mark = theme.Unfolded
		}
		return []string{lead + " " + theme.Dim.Render(mark) + " " + cmp.Or(name, theme.Dim).Render(fmt.Sprint(len(o.past), " finished"))}
	}
	const roomy, shortestName = 27, 10
	step := 1
	if width >= roomy {
		step = 2
	}
	indent := 2 + max(min(row.depth*step, width-4-shortestName), 0)
	room := width - indent - 2
	label := name.Render(text.Cut(badge.ChildLabel(*row.Child), room))
	facts := badge.ChildFacts(*row.Child, now)
	if row.Child.Project != "" && o.Away != nil {
		if away := o.Away(row.Child.Project); away != "" {
			facts = append([]string{theme.Keyword.Render(text.Cut(away, max(room-len(" needs you"), room/2)))}, facts...)
		}
	}
	return []string{
		lead + text.Spaces(indent-1) + badge.ChildMark(*row.Child) + " " + label,
		text.Spaces(indent+2) + fitting(facts, room),
	}
}

// fitting is the first fact, and as many of the others as there is room for.
func fitting(facts []string, width int) (line string) {
	for _, fact := range facts {
		if line == "" {
			line = text.Cut(fact, width)
		} else if text.Width(line+fact) < width {
			line += " " + fact
		}
	}
	return line
}
