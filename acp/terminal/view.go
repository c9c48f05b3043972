package terminal

import (
	"slices"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// A View is what a pane draws.
type View struct {
	// Lines has a line for each row, no wider than the screen, with known secrets masked.
	// They hold no sequence but SGR, and each ends with its styles closed.
	Lines []string
	// Cursor is counted from the corner of Lines.
	Cursor        uv.Position
	CursorVisible bool
	// Scrollback is how many rows are above the screen. The alternate screen has none.
	Scrollback int
	// Scrolled counts the rows that have ever left the screen. To hold a view still, scroll up by as much as it grows.
	Scrolled  int
	AltScreen bool
}

// View gives the screen as it is scrollUp rows up into the scrollback, or as far as that goes.
func (t *Terminal) View(scrollUp int) View {
	t.mu.Lock()
	s := t.screen
	cols, rows := s.Width(), s.Height()
	view := View{Scrollback: s.scrollback(), Scrolled: s.pages[0].history.total, AltScreen: s.IsAltScreen()}
	scrollUp = min(max(scrollUp, 0), view.Scrollback)
	view.Cursor = s.CursorPosition().Add(uv.Pos(0, scrollUp))
	view.CursorVisible = s.modes[ansi.ModeTextCursorEnable] && view.Cursor.Y < rows && !t.ended()
	shown := s.page().excerpt(-scrollUp, rows-scrollUp)
	t.mu.Unlock()

	for _, r := range shown.masked(t.redactor) {
		view.Lines = append(view.Lines, clip(r.styled, cols))
	}
	return view
}

// clip shortens a row that scrolled off a wider screen.
func clip(styled string, cols int) string {
	clipped := styled
	// Truncate counts a keycap such as "1️⃣" as one cell, so once may not be enough.
	for room := cols; ansi.StringWidth(clipped) > cols; room-- {
		clipped = ansi.Truncate(styled, room, "…")
	}
	return clipped
}

// Text gives the scrollback and then the screen, row for row, without styles or trailing blanks and with known secrets masked.
func (t *Terminal) Text() []string {
	var lines []string
	for _, r := range t.allRows() {
		lines = append(lines, strings.TrimRight(ansi.Strip(r.styled), " "))
	}
	return lines
}

// Output is [Terminal.Text] as one text, in which the lines that the screen wrapped are whole again.
func (t *Terminal) Output() string {
	text, _ := join(t.allRows())
	return strings.TrimRight(text, " \n")
}

func (t *Terminal) allRows() []row {
	t.mu.Lock()
	all := t.screen.page().excerpt(-t.screen.scrollback(), len(t.screen.page().used()))
	t.mu.Unlock()
	return all.masked(t.redactor)
}

func (s *screen) scrollback() int {
	if s.IsAltScreen() {
		return 0
	}
	return s.pages[0].history.shown
}

// excerpt copies rows, which are counted from the top of the screen and are negative in the scrollback.
func (p *page) excerpt(from, to int) excerpt {
	past := p.history.rows
	first, last := max(from-margin, -len(past)), min(to+margin, p.Height())
	rows := slices.Clone(past[len(past)+min(first, 0) : len(past)+min(last, 0)])
	for _, line := range p.grid.Lines[:max(last, 0)] {
		rows = append(rows, rowOf(line))
	}
	return excerpt{rows: rows, from: from - first, to: to - first}
}
