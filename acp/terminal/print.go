package terminal

import (
	"unicode"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

// maxCluster is the most bytes in a cell. The longest emoji has 35.
const maxCluster = 40

// A printer is the state of writing text, which is done here since the emulator loses a wide
// character at the edge and an accent that comes in a later write, and has no insert mode.
type printer struct {
	charsets         [2]vt.CharSet
	shift            int
	noWrap, inserted bool

	last uv.Cell
	// The last character is at lastAt, and left the cursor at lastEnd.
	lastAt, lastEnd uv.Position
}

// ascii saves making a string for each character.
var ascii = func() (all [utf8.RuneSelf]string) {
	for i := range all {
		all[i] = string(rune(i))
	}
	return all
}()

func (s *screen) followCharsets() {
	for i, designator := range []byte("()") {
		for final, charset := range map[byte]vt.CharSet{'0': vt.SpecialDrawing, 'A': vt.UK, 'B': nil} {
			s.RegisterEscHandler(ansi.Command(0, designator, final), func() bool {
				s.printer.charsets[i] = charset
				return true
			})
		}
	}
}

func (s *screen) print(r rune) {
	if r < utf8.RuneSelf {
		content, mapped := s.printer.charsets[s.printer.shift][byte(r)]
		if !mapped {
			content = ascii[r]
		}
		s.put(content, 1)
		return
	}
	if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || s.extend(r) {
		return
	}
	if content, width := ansi.FirstGraphemeCluster(string(r), ansi.GraphemeWidth); width > 0 {
		s.put(content, min(width, 2))
	}
}

// extend adds r to the character before it, if the two are one, as a letter and its accent are.
func (s *screen) extend(r rune) bool {
	p, last, at := s.page(), s.printer.last, s.printer.lastAt
	if cell := p.CellAt(at.X, at.Y); p.cursor.Position != s.printer.lastEnd || cell == nil || cell.Content != last.Content {
		return false
	}
	joined := last.Content + string(r)
	cluster, width := ansi.FirstGraphemeCluster(joined, ansi.GraphemeWidth)
	if len(cluster) < len(joined) {
		return false
	}
	if len(joined) <= maxCluster {
		p.cursor.Position, *s.wrapPending = at, false
		if s.printer.inserted {
			s.deleteCells(last.Width)
		}
		s.put(joined, min(max(width, 1), 2))
	}
	return true
}

func (s *screen) put(content string, width int) {
	p := s.page()
	cursor, cols := p.cursor, p.Width()
	if line := p.grid.Lines[cursor.Y]; s.printer.noWrap {
		cursor.X = min(cursor.X, cols-width)
	} else if *s.wrapPending || cursor.X+width > cols {
		if *s.wrapPending {
			line[cols-1].Link = wrapMark
		} else {
			line.Set(cols-1, &uv.Cell{Content: " ", Width: 1, Link: gapMark})
		}
		p.wrote(cursor.Y, cols)
		s.index()
		cursor.X = 0
	}
	if s.printer.inserted {
		p.InsertCell(width)
		p.wrote(cursor.Y, cols)
	}
	s.printer.last = uv.Cell{Content: content, Width: width, Style: cursor.Pen}
	s.printer.lastAt = cursor.Position
	if line := p.grid.Lines[cursor.Y]; width == 1 && line[cursor.X].Width == 1 {
		line[cursor.X] = s.printer.last // no wide character is cut
	} else {
		line.Set(cursor.X, &s.printer.last)
	}
	p.wrote(cursor.Y, cursor.X+width)
	*s.wrapPending = cursor.X+width >= cols && !s.printer.noWrap
	cursor.X = min(cursor.X+width, cols-1)
	s.printer.lastEnd = cursor.Position
}

// repeat prints the last character again, for at most a row.
func (s *screen) repeat(n int) {
	if last := s.printer.last; last.Width > 0 {
		for range min(n, s.Width()) {
			s.put(last.Content, last.Width)
		}
	}
}
