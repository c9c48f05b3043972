package gallery

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/library"
	"battlelab/tui/widget/chips"
)

// tagFilter is the row of tags. The first has no name, and stands for all templates.
type tagFilter struct {
	all     []library.TagCount
	current int
}

// set keeps the current tag if any template still has it.
func (c *tagFilter) set(snapshot *library.Snapshot) {
	var chosen string
	if c.current > 0 {
		chosen = c.all[c.current].Tag
	}
	c.all = append([]library.TagCount{{Count: len(snapshot.Templates)}}, snapshot.Tags()...)
	c.current = max(slices.IndexFunc(c.all, func(tag library.TagCount) bool { return tag.Tag == chosen }), 0)
}

func (c *tagFilter) admits(t library.Template) bool {
	return c.current == 0 || slices.Contains(t.Tags, c.all[c.current].Tag)
}

// drawChips draws the tags on row y.
func (g *Gallery) drawChips(width, y int) string {
	row := chips.Row{Current: g.chips.current, Choose: func(i int) tea.Cmd {
		g.chooseChip(i)
		return nil
	}}
	for _, tag := range g.chips.all {
		row.Chips = append(row.Chips, chips.Chip{Name: "#" + g.line(tag.Tag), Count: tag.Count})
	}
	row.Chips[0].Name = "All"
	return row.View(width, &g.zones, y)
}
