package chat

import "slices"

// scroll moves the view by n lines. Reaching the end follows the stream again.
func (c *Chat) scroll(n int) {
	c.settle()
	if n == 0 || n < 0 && c.step(c.top, -1) == c.top {
		return
	}
	c.following, c.top = false, c.step(c.top, n)
	c.settle()
	c.following = n > 0 && !c.more && c.drag == nil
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
		if c.selectable(next) {
			c.approach(next, direction)
			return
		}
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
	c.following = false
	far := c.edge(seq, direction)
	shown := func(r row) bool { return r.seq == seq && r.block != gap }
	for scrolled := 0; !c.onScreen(far) && (scrolled <= c.height/3 || !slices.ContainsFunc(c.rows, shown)); scrolled++ {
		was := c.top
		c.top = c.step(c.top, direction)
		if c.settle(); c.top == was {
			break
		}
	}
	c.selected = seq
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
