package terminal

import (
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

const (
	maxScrollback      = 5000
	maxScrollbackBytes = 2 << 20
	// margin is how many rows beyond those shown are searched, for a secret that is only partly in view.
	margin = 100
)

// A row is a line of the screen as text with colours, far smaller than its cells.
type row struct {
	styled string
	wraps  bool // it goes on in the next row
}

// A cell has no use for a link here, so that field holds marks, which move with the cell and are erased with it.
var (
	// wrapMark is on the last cell of a line that goes on in the next.
	wrapMark = uv.Link{Params: "wraps"}
	// gapMark is there instead if that cell was left empty, since a wide character did not fit.
	gapMark = uv.Link{Params: "gap"}
)

func wraps(line uv.Line) bool { return !line[len(line)-1].Link.IsZero() }

// trimmed is a line without the cells at its end that hold nothing.
func trimmed(line uv.Line) uv.Line {
	n := len(line)
	switch line[n-1].Link {
	case wrapMark:
		return line
	case gapMark:
		return line[:n-1]
	}
	for n > 0 && line[n-1].Content == " " && plain(&line[n-1].Style) {
		n--
	}
	return line[:n]
}

// plain is Style.IsZero at a fraction of the cost.
func plain(s *uv.Style) bool {
	return s.Fg == nil && s.Bg == nil && s.Attrs == 0 && s.Underline == 0
}

var noStyle uv.Style

func rowOf(line uv.Line) row {
	cells := trimmed(line)
	var text strings.Builder
	text.Grow(len(cells))
	pen := &noStyle
	for x := 0; x < len(cells); x++ {
		cell := &cells[x]
		if (!plain(pen) || !plain(&cell.Style)) && cell.Style != *pen {
			if !plain(pen) {
				text.WriteString(ansi.ResetStyle)
			}
			if pen = &cell.Style; !plain(pen) {
				text.WriteString(pen.String())
			}
		}
		text.WriteString(glyph(cells, x))
		if whole(cells, x) {
			x += cell.Width - 1
		}
	}
	if !plain(pen) {
		text.WriteString(ansi.ResetStyle)
	}
	return row{styled: text.String(), wraps: wraps(line)}
}

// whole is false for what is left of a wide character that has been cut in two.
func whole(line uv.Line, x int) bool {
	return line[x].Width == 1 || line[x].Width == 2 && x+1 < len(line) && line[x+1].Width == 0
}

func glyph(line uv.Line, x int) string {
	if !whole(line, x) {
		return " "
	}
	return line[x].Content
}

// A history is the rows that have left the top of a page.
type history struct {
	rows []row
	// shown counts the newest rows, which the user can scroll to. The others are the margin.
	shown, shownBytes int
	total             int
}

func (h *history) push(r row) {
	h.rows = append(h.rows, r)
	h.total++
	h.shown++
	h.shownBytes += len(r.styled)
	for h.shown > maxScrollback || h.shownBytes > maxScrollbackBytes {
		h.shownBytes -= len(h.rows[len(h.rows)-h.shown].styled)
		h.shown--
	}
	h.trim()
}

func (h *history) clear() {
	h.shown, h.shownBytes = 0, 0
	h.trim()
}

func (h *history) trim() {
	extra := max(len(h.rows)-h.shown-margin, 0)
	clear(h.rows[:extra])
	h.rows = h.rows[extra:]
}
