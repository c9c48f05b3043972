// Package pager shows a request's details a page at a time, and says when there is more to read.
package pager

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/list"
	"battlelab/tui/widget/text"
)

// Pager is a scroll position in some lines. Its zero value is at the top.
type Pager struct {
	parts                      []Part
	total, width, scroll, page int
}

// A Part is some lines, which need not be drawn until they are read.
type Part interface {
	Len() int
	Slice(from, to int) []string
}

// Lines is a [Part] that is drawn already.
type Lines []string

// Len implements [Part].
func (l Lines) Len() int { return len(l) }

// Slice implements [Part].
func (l Lines) Slice(from, to int) []string { return l[from:to] }

// Up scrolls back a page.
func (p *Pager) Up() { p.scroll -= p.page }

// Down scrolls on a page.
func (p *Pager) Down() { p.scroll += p.page }

// Wheel scrolls by a turn of the mouse wheel.
func (p *Pager) Wheel(msg tea.MouseWheelMsg) { p.scroll += 3 * list.Wheel(msg) }

// View draws a page and, below it, a line that names downKey if there are more. It calls draw only for a new width.
func (p *Pager) View(width, height int, downKey string, draw func() []string) pane.Frame {
	return p.ViewParts(width, height, downKey, func() []Part { return []Part{Lines(draw())} })
}

// ViewParts is [Pager.View] for more than can be drawn in a frame.
func (p *Pager) ViewParts(width, height int, downKey string, layOut func() []Part) pane.Frame {
	if width != p.width {
		p.width, p.parts, p.total = width, layOut(), 0
		for _, part := range p.parts {
			p.total += part.Len()
		}
	}
	p.page = max(height-1, 1)
	p.scroll = max(min(p.scroll, p.total-p.page), 0)
	end := min(p.scroll+p.page, p.total)
	var frame pane.Frame
	at := 0
	for _, part := range p.parts {
		if from, to := max(p.scroll-at, 0), min(end-at, part.Len()); from < to {
			frame.Add(part.Slice(from, to)...)
		}
		at += part.Len()
	}
	more := ""
	if p.total > p.page {
		more = theme.Warn.Render(fmt.Sprintf("lines %d-%d of %d", p.scroll+1, end, p.total)) + "  " + text.Hint(downKey, "scrolls")
	}
	frame.Add(text.Cut(more, width))
	return frame
}
