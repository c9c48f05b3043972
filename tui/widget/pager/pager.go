// Package pager shows a request's details a page at a time, and says when there is more to read.
package pager

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/list"
	"battlelab/tui/widget/text"
)

// Pager is a scroll position in some lines. Its zero value is at the top.
type Pager struct {
	lines               []string
	width, scroll, page int
}

// Up scrolls back a page.
func (p *Pager) Up() { p.scroll -= p.page }

// Down scrolls on a page.
func (p *Pager) Down() { p.scroll += p.page }

// Wheel scrolls by a turn of the mouse wheel.
func (p *Pager) Wheel(msg tea.MouseWheelMsg) { p.scroll += 3 * list.Wheel(msg) }

// View draws a page and, below it, a line that names downKey if there are more. It calls draw only for a new width.
func (p *Pager) View(width, height int, downKey string, draw func() []string) pane.Frame {
	if width != p.width {
		p.width, p.lines = width, draw()
	}
	p.page = max(height-1, 1)
	p.scroll = max(min(p.scroll, len(p.lines)-p.page), 0)
	end := min(p.scroll+p.page, len(p.lines))
	frame := pane.Frame{Lines: slices.Clone(p.lines[p.scroll:end])}
	more := ""
	if len(p.lines) > p.page {
		more = theme.Warn.Render(fmt.Sprintf("lines %d-%d of %d", p.scroll+1, end, len(p.lines))) + "  " + text.Hint(downKey, "scrolls")
	}
	frame.Add(text.Cut(more, width))
	return frame
}
