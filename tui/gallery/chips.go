package gallery

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/library"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

// chips is the row of tags. The first has no name, and stands for all templates.
type chips struct {
	all     []library.TagCount
	current int
}

// set keeps the current tag if any template still has it.
func (c *chips) set(snapshot *library.Snapshot) {
	var chosen string
	if c.current > 0 {
		chosen = c.all[c.current].Tag
	}
	c.all = append([]library.TagCount{{Count: len(snapshot.Templates)}}, snapshot.Tags()...)
	c.current = max(slices.IndexFunc(c.all, func(tag library.TagCount) bool { return tag.Tag == chosen }), 0)
}

func (c *chips) admits(t library.Template) bool {
	return c.current == 0 || slices.Contains(t.Tags, c.all[c.current].Tag)
}

func (g *Gallery) drawChip(i int) string {
	tag, name := g.chips.all[i], "All"
	if i > 0 {
		name = "#" + g.line(tag.Tag)
	}
	if i == g.chips.current {
		return (theme.Accent + theme.Bold).Render(fmt.Sprintf("[%s %d]", name, tag.Count))
	}
	return " " + name + theme.Dim.Render(fmt.Sprintf(" %d ", tag.Count))
}

// drawChips draws, on row y, as many chips as fit with the current one among them.
func (g *Gallery) drawChips(width, y int) string {
	const markWidth = 2
	room := width - 2*markWidth
	from := g.chips.current
	for used := text.Width(g.drawChip(from)); from > 0; from-- {
		if used += text.Width(g.drawChip(from-1)) + 1; used >= room {
			break
		}
	}
	var line string
	add := func(drawn string, leadsTo int) {
		g.zones.Add(text.Width(line), y, text.Width(drawn), 1, pane.OnClick(func() tea.Cmd {
			g.chooseChip(leadsTo)
			return nil
		}))
		line += drawn + " "
	}
	if from > 0 {
		add(theme.Dim.Render("‹"), from-1)
	}
	for i := from; i < len(g.chips.all); i++ {
		chip := g.drawChip(i)
		if i > g.chips.current && text.Width(line+chip) > width-markWidth {
			add(theme.Dim.Render("›"), i)
			break
		}
		add(chip, i)
	}
	return text.Fit(line, width)
}
