package chat

import (
	"cmp"
	"math"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"battlelab/tui/theme"
	"battlelab/tui/widget/list"
	"battlelab/tui/widget/text"
)

const wheelLines = 3

// point is a cell of the conversation, counted from the end of the margin.
type point struct {
	position
	x int
}

// drag lasts while the left button is down. The view holds still meanwhile.
type drag struct {
	anchor, head point
	wasFollowing bool
}

func (c *Chat) mouse(msg tea.MouseMsg) tea.Cmd {
	if len(c.rows) == 0 {
		return nil
	}
	switch msg := msg.(type) {
	case tea.MouseWheelMsg:
		c.scroll(wheelLines * list.Wheel(msg))
	case tea.MouseClickMsg:
		if msg.Button == tea.MouseLeft {
			c.press(msg.Mouse())
		}
	case tea.MouseMotionMsg:
		if c.drag != nil && msg.Button == tea.MouseLeft {
			c.extend(msg.Mouse())
		}
	case tea.MouseReleaseMsg:
		if c.drag != nil {
			return c.release()
		}
	}
	return nil
}

func (c *Chat) pointAt(m tea.Mouse) point {
	if m.Y >= len(c.rows) {
		return point{c.rows[len(c.rows)-1].position, c.width}
	}
	return point{c.rows[max(m.Y, 0)].position, max(m.X-margin, 0)}
}

func (c *Chat) press(m tea.Mouse) {
	if m.Y < len(c.rows) {
		at := c.pointAt(m)
		c.drag = &drag{anchor: at, head: at, wasFollowing: c.following}
		c.following = false
	} else if c.search == nil {
		c.Follow()
	}
}

func (c *Chat) extend(m tea.Mouse) {
	if m.Y < 0 {
		c.scroll(-1)
	} else if m.Y >= len(c.rows) {
		c.scroll(1)
	}
	c.drag.head = c.pointAt(m)
}

func (c *Chat) release() tea.Cmd {
	d := c.drag
	c.drag = nil
	if d.anchor != d.head {
		c.following = d.wasFollowing && !c.more
		return c.copy(c.dragged(d), "Nothing was selected")
	}
	at := d.anchor
	c.following = d.wasFollowing && (at.block == gap || c.isLast(at.seq))
	if at.block == gap {
		return nil
	}
	c.selected = at.seq
	if child, found := c.childAt(at.position); found {
		c.following = d.wasFollowing
		return c.offspring.open(child)
	}
	// An open entry folds only at its head, so that a click in its text does not snatch the text away.
	if c.layout(at.seq).foldable && (!c.isOpen(at.seq) || at.position == c.firstLine(at.seq)) {
		c.following = d.wasFollowing
		c.toggle(at.seq)
	}
	return nil
}

func (d *drag) ends() (first, last point) {
	if cmp.Or(d.anchor.compare(d.head.position), cmp.Compare(d.anchor.x, d.head.x)) > 0 {
		return d.head, d.anchor
	}
	return d.anchor, d.head
}

// cells returns the part of a line that the drag covers.
func (d *drag) cells(p position) (from, to int) {
	first, last := d.ends()
	if first == last || p.compare(first.position) < 0 || p.compare(last.position) > 0 {
		return 0, 0
	}
	to = math.MaxInt
	if p == first.position {
		from = first.x
	}
	if p == last.position {
		to = last.x + 1
	}
	return from, to
}

func (d *drag) paint(p position, line string) string {
	if d == nil {
		return line
	}
	from, to := d.cells(p)
	return restyle(line, from, to, theme.Selected)
}

// dragged is the selected text, without the indentation that all its lines share.
func (c *Chat) dragged(d *drag) string {
	first, last := d.ends()
	var lines []string
	shared := math.MaxInt
	for r := range c.from(first.position) {
		if r.compare(last.position) > 0 {
			break
		}
		from, to := d.cells(r.position)
		line := strings.TrimRight(ansi.Strip(r.text), " ")
		lines = append(lines, ansi.Cut(line, from, to))
		if line != "" {
			shared = min(shared, leadingSpaces(line))
		}
	}
	skipped := first.x
	for i, line := range lines {
		lines[i], skipped = line[min(max(shared-skipped, 0), leadingSpaces(line)):], 0
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n")
}

func leadingSpaces(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// restyle gives some cells of a styled line another style.
func restyle(line string, from, to int, style theme.Style) string {
	if from >= to {
		return line
	}
	before := ansi.Truncate(line, from, "")
	from = text.Width(before)
	inside := ansi.Cut(ansi.Strip(line), from, to)
	return before + theme.Reset + style.Render(inside) + ansi.TruncateLeft(line, from+text.Width(inside), "")
}
