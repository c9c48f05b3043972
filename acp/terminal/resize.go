package terminal

import (
	uv "github.com/charmbracelet/ultraviolet"
)

// resize wraps the main screen's lines anew, and what no longer fits goes to the scrollback.
// The alternate screen is only cut, since its program draws it again.
func (s *screen) resize(cols, rows int) {
	main, onMain := s.pages[0], !s.IsAltScreen()
	cursor := main.cursor.Position
	if onMain && *s.wrapPending {
		cursor.X++
	}
	lines, cursor := rewrap(main.grid.Lines[:max(len(main.used()), cursor.Y+1)], cursor, cols)
	s.Resize(cols, rows)
	s.disturb()

	gone := max(len(lines)-rows, 0)
	for _, line := range lines[:gone] {
		main.history.push(rowOf(line))
	}
	main.grid.Clear()
	copy(main.grid.Lines, lines[gone:])
	main.cursor.Position = uv.Pos(min(cursor.X, cols-1), max(cursor.Y-gone, 0))
	*s.wrapPending = onMain && cursor.X == cols
}

// rewrap lays lines out at another width, and follows the cursor, which may be just past the end of a row.
func rewrap(old []uv.Line, cursor uv.Position, cols int) (lines []uv.Line, moved uv.Position) {
	var cells uv.Line
	at := -1 // where the cursor is in cells
	for y, line := range old {
		keep := len(trimmed(line))
		if y == cursor.Y {
			at, keep = len(cells)+cursor.X, max(keep, cursor.X)
		}
		cells = append(cells, line[:keep]...)
		if wraps(line) && y < len(old)-1 {
			continue
		}
		for more := true; more; {
			next, n := cut(cells, cols)
			cells = cells[n:]
			more = len(cells) > 0
			if at >= 0 && (at < n || !more) {
				moved, at = uv.Pos(min(at, cols), len(lines)), -1
			}
			at -= n
			lines = append(lines, next)
		}
	}
	return lines, moved
}

// cut makes a row of the first n cells.
func cut(cells uv.Line, cols int) (line uv.Line, n int) {
	line, n = uv.NewLine(cols), min(len(cells), cols)
	mark := wrapMark
	if n == cols && cells[n-1].Width > 1 {
		n, mark = n-1, gapMark
	}
	for x, cell := range cells[:n] {
		cell.Link = uv.Link{}
		line[x] = cell
	}
	if n < len(cells) {
		line[cols-1].Link = mark
	}
	return line, n
}
