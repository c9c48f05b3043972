package chat

func (c *Chat) isOpen(seq int) bool {
	return c.allOpen != c.flipped[seq] || c.search != nil && c.search.peeking(seq)
}

func (c *Chat) setOpen(seq int, open bool) {
	if c.search != nil && c.search.peeking(seq) {
		c.search.peek = nowhere
	}
	c.flipped[seq] = open != c.allOpen
}

// toggle opens or folds an entry, and keeps its first line where it is.
func (c *Chat) toggle(seq int) {
	c.settle()
	c.setOpen(seq, !c.isOpen(seq))
	if c.top.seq == seq && c.top.block != gap {
		c.top = position{seq: seq}
	}
	following := c.following
	c.following, c.selected = false, seq
	if c.settle(); c.isOpen(seq) && !c.onScreen(c.lastLine(seq)) {
		c.bringUp(seq)
	}
	c.following = following && !c.more && c.isLast(seq)
}

// bringUp shows as much of an entry as fits below its first line.
func (c *Chat) bringUp(seq int) {
	first := c.firstLine(seq)
	for c.top.compare(first) < 0 && !c.onScreen(c.lastLine(seq)) {
		if !c.shift(1) {
			return
		}
	}
}

// isLast reports whether an entry is the one that following selects.
func (c *Chat) isLast(seq int) bool {
	for seq++; seq < len(c.entries); seq++ {
		if c.selectable(seq) {
			return false
		}
	}
	return true
}

func (c *Chat) toggleAll() {
	c.allOpen = !c.allOpen
	clear(c.flipped)
	if c.search != nil {
		c.search.peek = nowhere
	}
	if c.top.seq < len(c.entries) && c.layout(c.top.seq).foldable {
		c.top = position{seq: c.top.seq}
	}
}

func (c *Chat) whyNotFold() string {
	if c.Empty() || !c.layout(c.selected).foldable {
		return "There is nothing to open here"
	}
	return ""
}

func (c *Chat) foldHint() string {
	switch {
	case c.whyNotFold() != "":
		return ""
	case c.isOpen(c.selected):
		return "fold"
	}
	return "open"
}
