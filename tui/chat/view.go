package chat

import (
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/list"
	"battlelab/tui/widget/text"
)

const (
	// margin is the cells that lead every row.
	margin = 2
	// narrowest is the least width that blocks are drawn at. A narrower pane cuts them.
	narrowest = 8
)

// View implements [pane.Pane].
func (c *Chat) View(width, height int) pane.Frame {
	if width <= 0 || height <= 0 {
		return pane.Frame{}
	}
	if width != c.width {
		c.lines, c.drag = recent[block, []string]{}, nil
	}
	c.width, c.height = width, height
	c.layouts.nextFrame()
	c.lines.nextFrame()
	if c.search != nil && c.search.due {
		c.search.due = false
		c.showHit(0)
	}
	c.settle()

	frame := pane.Frame{Lines: make([]string, 0, height)}
	hits := c.hitsOnScreen()
	for _, r := range c.rows {
		frame.Add(c.margin(r) + c.drag.paint(r.position, hits.paint(r)))
	}
	switch {
	case c.search != nil:
		frame.Add(make([]string, height-1-len(c.rows))...)
		frame.Stack(c.search.view(width), "", 0)
	case c.more && len(c.rows) < height:
		frame.Add(c.moreBelow())
	}
	if width < margin+narrowest {
		for i, line := range frame.Lines {
			frame.Lines[i] = text.Cut(line, width)
		}
	}
	return frame
}

// settle works out which rows are on screen, and keeps the selection among them.
func (c *Chat) settle() {
	room := c.height
	if c.search != nil {
		room--
	}
	if !c.following {
		c.fill(room)
	}
	if c.following || len(c.rows) < room {
		c.top = c.step(startOf(len(c.entries)), -max(room, 1))
		c.fill(room)
	}
	if c.more && c.search == nil && room > 1 {
		c.rows = c.rows[:room-1]
	}
	if len(c.rows) > 0 {
		c.keepSelectionOnScreen()
	}
}

func (c *Chat) fill(room int) {
	c.rows, c.more = c.rows[:0], false
	for r := range c.from(c.top) {
		if c.more = len(c.rows) >= room; c.more {
			break
		}
		c.rows = append(c.rows, r)
	}
}

func (c *Chat) onScreen(p position) bool {
	return len(c.rows) > 0 && c.rows[0].compare(p) <= 0 && p.compare(c.rows[len(c.rows)-1].position) <= 0
}

func (c *Chat) margin(r row) string {
	if r.block == gap {
		return ""
	}
	selected := c.focused && r.seq == c.selected && c.entries[r.seq].Kind != kindOutput
	if !selected && r.block == 0 && r.line == 0 {
		if lead := c.layout(r.seq).lead; lead != "" {
			return lead + " "
		}
	}
	return list.Mark(selected)
}

func (c *Chat) moreBelow() string {
	key := follow.Key()
	if c.focused {
		key = toEnd.Key()
	}
	hint := "↓ more below"
	if key != "" {
		hint += theme.Dot + key + " to return"
	}
	return text.Cut(text.Spaces(c.width-text.Width(hint))+theme.Accent.Render(hint), c.width)
}
