package editor

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

// Height is the number of rows that the text needs at a width: at least one, and otherwise at most most.
func (e *Editor) Height(width, most int) int {
	rows := 1
	for start, more := 0, !e.flat; more && rows < most; {
		if start, more = e.wrap(start, width); more {
			rows++
		}
	}
	return rows
}

// View draws the rows around the cursor. It returns fewer than height lines if the text has fewer.
func (e *Editor) View(width, height int) pane.Frame {
	switch {
	case width <= 0 || height <= 0:
		return pane.Frame{}
	case e.flat && !e.Empty():
		return e.viewLine(width)
	}
	e.setWidth(width)
	if e.Empty() {
		placeholder := theme.Dim.Render(text.Cut(e.options.Placeholder, width))
		return pane.Frame{Lines: []string{placeholder}, Cursor: &tea.Position{}}
	}
	row := e.rowOf(e.cursor)
	e.top = max(min(e.top, row), row-height+1)
	if !e.hasRow(e.top + height - 1) {
		e.top = max(len(e.rows)-height, 0)
	}
	_, column := e.locate(e.cursor)
	frame := pane.Frame{Cursor: &tea.Position{X: min(column, width-1), Y: row - e.top}}
	for row := e.top; row < e.top+height && e.hasRow(row); row++ {
		line, _ := e.draw(e.rows[row], e.rowEnd(row), width)
		frame.Add(line)
	}
	return frame
}

func (e *Editor) viewLine(width int) pane.Frame {
	e.left = max(min(e.floor(e.left), e.cursor), e.retreat(e.cursor, width-1))
	if e.advance(e.left, len(e.text), width-1) == len(e.text) {
		e.left = e.retreat(len(e.text), width-1)
	}
	line, _ := e.draw(e.left, e.advance(e.left, len(e.text), width), width)
	_, column := e.draw(e.left, e.cursor, width)
	return pane.Frame{Lines: []string{line}, Cursor: &tea.Position{X: column}}
}

// retreat returns the earliest offset from which the text up to another fits in some cells.
func (d *document) retreat(offset, cells int) int {
	for offset > 0 {
		start := d.floor(offset - 1)
		if cells -= d.glyphAt(start).width; cells < 0 {
			break
		}
		offset = start
	}
	return offset
}

func (d *document) draw(from, to, width int) (line string, cells int) {
	var drawn strings.Builder
	for from < to {
		g := d.glyphAt(from)
		if g.shown == newline {
			break
		}
		if cells+g.width > width && g.blank() {
			g.shown = text.Spaces(width - cells)
		} else if cells+g.width > width {
			g.shown = text.Cut(g.shown, width-cells)
		}
		drawn.WriteString(g.style.Render(g.shown))
		from, cells = g.end, min(cells+g.width, width)
	}
	return drawn.String(), cells
}
