package chat

import (
	"cmp"
	"iter"
	"slices"

	"battlelab/store/transcript"
)

// gap is the block index of the blank line above an entry.
const gap = -1

// position is a line of the conversation. One that a change has removed stands for the next that exists.
type position struct{ seq, block, line int }

func startOf(seq int) position { return position{seq: seq, block: gap} }

func (p position) compare(q position) int {
	return cmp.Or(cmp.Compare(p.seq, q.seq), cmp.Compare(p.block, q.block), cmp.Compare(p.line, q.line))
}

// row is a drawn line, without its margin.
type row struct {
	position
	text string
}

func (c *Chat) layout(seq int) *layout {
	l := c.layouts.get(seq, func() *layout { return &layout{paths: c.paths} })
	l.update(c.entries[seq], c.isOpen(seq), c.startedBy(seq))
	return l
}

var blankLine = []string{""}

func (c *Chat) blockLines(seq, i int) []string {
	l := c.layout(seq)
	if i == gap {
		if seq > 0 && l.blocks() > 0 && apart(c.entries[seq-1].Kind, l.entry.Kind) {
			return blankLine
		}
		return nil
	}
	b := l.block(i)
	if b == nil {
		return nil
	}
	return c.lines.get(b, func() []string { return b.Lines(max(c.width-margin, narrowest)) })
}

func apart(above, below transcript.Kind) bool {
	return !families[below].compact || !families[above].compact && above != transcript.KindAgent
}

// from yields the rows at and below a position.
func (c *Chat) from(at position) iter.Seq[row] {
	return func(yield func(row) bool) {
		for p := at; p.seq < len(c.entries); p = startOf(p.seq + 1) {
			for blocks := c.layout(p.seq).blocks(); p.block < blocks; p.block, p.line = p.block+1, 0 {
				for lines := c.blockLines(p.seq, p.block); p.line < len(lines); p.line++ {
					if !yield(row{p, lines[p.line]}) {
						return
					}
				}
			}
		}
	}
}

// above yields the positions before one, nearest first.
func (c *Chat) above(at position) iter.Seq[position] {
	return func(yield func(position) bool) {
		for seq := min(at.seq, len(c.entries)-1); seq >= 0; seq-- {
			last := c.layout(seq).blocks() - 1
			if seq == at.seq {
				last = min(last, at.block)
			}
			for i := last; i >= gap; i-- {
				for line := range slices.Backward(c.blockLines(seq, i)) {
					if p := (position{seq, i, line}); p.compare(at) < 0 && !yield(p) {
						return
					}
				}
			}
		}
	}
}

// step returns the position n lines below another, or above for a negative n, stopping at either end.
func (c *Chat) step(at position, n int) position {
	if n < 0 {
		for at = range c.above(at) {
			if n++; n == 0 {
				break
			}
		}
		return at
	}
	for r := range c.from(at) {
		if at, n = r.position, n-1; n < 0 {
			break
		}
	}
	return at
}

// firstLine is where an entry's own text starts, below its gap.
func (c *Chat) firstLine(seq int) position { return c.step(position{seq: seq}, 0) }

func (c *Chat) lastLine(seq int) position { return c.step(startOf(seq+1), -1) }
