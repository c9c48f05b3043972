// Package chips draws a row of filters, each with its count, of which one is current.
package chips

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

// Chip is a filter. Its name must be clean.
type Chip struct {
	Name  string
	Count int
}

// Row is the chips of one frame.
type Row struct {
	Chips   []Chip
	Current int
	// Choose follows a click.
	Choose func(i int) tea.Cmd
}

func (r Row) draw(i int) string {
	chip := r.Chips[i]
	if i == r.Current {
		return (theme.Accent + theme.Bold).Render(fmt.Sprintf("[%s %d]", chip.Name, chip.Count))
	}
	return " " + chip.Name + theme.Dim.Render(fmt.Sprintf(" %d ", chip.Count))
}

// View draws as many chips as fit with the current one among them, and adds their zones on row y.
func (r Row) View(width int, zones *pane.Zones, y int) string {
	const markWidth = 2
	from := r.Current
	for used := text.Width(r.draw(from)); from > 0; from-- {
		if used += text.Width(r.draw(from-1)) + 1; used >= width-2*markWidth {
			break
		}
	}
	var line string
	add := func(drawn string, leadsTo int) {
		zones.Add(text.Width(line), y, text.Width(drawn), 1, pane.OnClick(func() tea.Cmd { return r.Choose(leadsTo) }))
		line += drawn + " "
	}
	if from > 0 {
		add(theme.Dim.Render("‹"), from-1)
	}
	for i := from; i < len(r.Chips); i++ {
		chip := r.draw(i)
		if i > r.Current && text.Width(line+chip) > width-markWidth {
			add(theme.Dim.Render("›"), i)
			break
		}
		add(chip, i)
	}
	return text.Fit(line, width)
}
