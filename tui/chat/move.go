package chat

import "slices"

// scroll moves the view by n lines. Reaching the end follows the stream again.
func (c *Chat) scroll(n int) {
	c.settle()
	following := c.following
	if moved := c.shift(n); n > 0 {
		c.following = !c.more && c.drag == nil
	} else {
		c.following = following && !moved
	}
}

// shift moves the view by n lines and holds it there, and reports whether it moved.
func (c *Chat) shift(n int) bool {
	was := c.step(c.top, 0)
	c.following, c.top = false, c.step(c.top, n)
	c.settle()
	return c.step(c.top, 0) != was
}

func (c *Chat) page() int { return max(c.height-2, 1) }

func (c *Chat) goToStart() { c.following, c.top, c.selected = false, startOf(0), 0 }

// move selects the next entry up (-1) or down (1), once all of this one has been shown in that direction.
func (c *Chat) move(direction int) {
	if c.settle(); len(c.rows) == 0 {
		return
	}
	if c.selectable(c.selected) && !c.onScreen(c.edge(c.selected, direction)) {
		c.approach(c.selected, direction)
		return
	}
	for next := c.selected + direction; next >= 0 && next < len(c.entries); next += direction {
		if !c.selectable(next) {
			continue
		}
		if !c.shows(next) {
			c.approach(next, direction)
		}
		c.following, c.selected = false, next
		return
	}
	if direction > 0 {
		c.Follow()
	}
}

func (c *Chat) edge(seq, direction int) position {
	if direction < 0 {
		return c.firstLine(seq)
	}
	return c.lastLine(seq)
}

// approach selects an entry and scrolls towards its far edge, by little enough that the eye can follow.
func (c *Chat) approach(seq, direction int) {
	far := c.edge(seq, direction)
	for scrolled := 0; !c.onScreen(far) && (scrolled <= c.height/3 || !c.shows(seq)); scrolled++ {
		if !c.shift(direction) {
			break
		}
	}
	c.selected = seq
}

func (c *Chat) shows(seq int) bool {
	return slices.ContainsFunc(c.rows, func(r row) bool { return r.seq == seq && r.block != gap })
}

func (c *Chat) selectable(seq int) bool {
	l := c.layout(seq)
	return !l.quiet && l.blocks() > 0
}

func (c *Chat) keepSelectionOnScreen() {
	if c.following {
		c.selected = len(c.entries)
	}
	nearest := -1
	for _, r := range c.rows {
		if r.block != gap && r.seq != nearest && (nearest < 0 || r.seq <= c.selected) && c.selectable(r.seq) {
			nearest = r.seq
		}
	}
	if c.selected = nearest; nearest < 0 {
		c.selected = c.rows[0].seq
	}
}
