package editor

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"battlelab/tui/theme"
)

// document is the text and its division into glyphs and rows.
//
// Rows are found lazily from the start of the text, and an edit forgets only those from its own
// place on. A keystroke therefore wraps one screenful, however long the text or its lines are.
type document struct {
	text       string
	characters int
	// folds are in order. The slice is never changed in place, because undo shares it.
	folds        []fold
	masked, flat bool

	width int
	// rows holds the offset of each row found so far.
	rows []int
}

// glyph is what the cursor steps over: a grapheme cluster or a whole fold.
type glyph struct {
	end   int
	width int
	shown string
	style theme.Style
}

const (
	tab     = "    "
	newline = "\n"
)

func (g glyph) blank() bool { return g.shown == " " || g.shown == tab }

func (d *document) splice(from, to int, text string, folds []fold) {
	d.characters += utf8.RuneCountInString(text) - utf8.RuneCountInString(d.text[from:to])
	d.text = d.text[:from] + text + d.text[to:]
	d.folds = folds
	// Where a row ends depends on the next row's first word, and on the glyph after that.
	row, _ := slices.BinarySearch(d.rows, from)
	d.rows = d.rows[:max(row-2, 1)]
}

func (d *document) glyphAt(offset int) glyph {
	rest := d.text[offset:]
	if f, ok := d.foldFrom(offset); ok {
		if f.from <= offset {
			return glyph{end: f.to, width: len(f.label), shown: f.label, style: theme.Accent}
		}
		rest = d.text[offset:f.from]
	}
	cluster, width := rest[:1], 1
	if rest[0] >= utf8.RuneSelf || len(rest) > 1 && rest[1] >= utf8.RuneSelf {
		cluster, width = ansi.FirstGraphemeCluster(rest, ansi.GraphemeWidth)
	}
	end := offset + len(cluster)
	switch first := cluster[0]; {
	case d.masked:
		return glyph{end: end, width: 1, shown: "•"}
	case first == '\n' && !d.flat:
		return glyph{end: end, shown: newline}
	case first == '\t':
		return glyph{end: end, width: len(tab), shown: tab}
	case first < ' ':
		return glyph{end: end, width: 1, shown: string('␀' + rune(first)), style: theme.Warn}
	case (first > '~' || len(cluster) > 1) && (width == 0 || !printable(cluster)):
		return glyph{end: end, width: 1, shown: string(utf8.RuneError), style: theme.Warn}
	}
	return glyph{end: end, width: width, shown: cluster}
}

func printable(cluster string) bool {
	first, _ := utf8.DecodeRuneInString(cluster)
	return utf8.ValidString(cluster) && !strings.ContainsFunc(cluster, unicode.IsControl) &&
		!unicode.In(first, unicode.Cf, unicode.Zl, unicode.Zp)
}

// wrap returns the start of the row after the one at start, if there is one.
// Only a blank may take the last cell, so that there is always room for the cursor.
func (d *document) wrap(start, width int) (next int, more bool) {
	column, wordStart := 0, start
	for offset := start; offset < len(d.text); {
		g := d.glyphAt(offset)
		column += g.width
		switch {
		case g.shown == newline, g.blank() && column >= width:
			return g.end, true
		case g.blank():
			wordStart = g.end
		case column >= width && wordStart > start:
			return wordStart, true
		case column >= width && offset > start:
			return offset, true
		}
		offset = g.end
	}
	return len(d.text), false
}

func (d *document) setWidth(width int) {
	if width != d.width {
		d.width, d.rows = width, d.rows[:1]
	}
}

// hasRow reports whether the text reaches a row, wrapping as far as needed to tell.
func (d *document) hasRow(row int) bool {
	for len(d.rows) <= row {
		next, more := d.wrap(d.rows[len(d.rows)-1], d.width)
		if !more {
			return false
		}
		d.rows = append(d.rows, next)
	}
	return true
}

func (d *document) rowOf(offset int) int {
	for d.rows[len(d.rows)-1] <= offset {
		if !d.hasRow(len(d.rows)) {
			break
		}
	}
	row, _ := slices.BinarySearch(d.rows, offset+1)
	return row - 1
}

func (d *document) rowEnd(row int) int {
	if d.hasRow(row + 1) {
		return d.rows[row+1]
	}
	return len(d.text)
}

// locate returns the start and the column of the glyph that holds an offset.
func (d *document) locate(offset int) (start, column int) {
	for start = d.rows[d.rowOf(offset)]; start < offset; {
		g := d.glyphAt(start)
		if g.end > offset {
			break
		}
		start, column = g.end, column+g.width
	}
	return start, column
}

// floor and ceiling move an offset out of a glyph, to its start or its end.
func (d *document) floor(offset int) int {
	if offset <= 0 || offset >= len(d.text) {
		return max(min(offset, len(d.text)), 0)
	}
	start, _ := d.locate(offset)
	return start
}

func (d *document) ceiling(offset int) int {
	start := d.floor(offset)
	if start >= offset || start == len(d.text) {
		return start
	}
	return d.glyphAt(start).end
}

// advance returns the offset of the glyph that lies some cells after another offset, or end.
func (d *document) advance(offset, end, cells int) int {
	for offset < end {
		g := d.glyphAt(offset)
		if cells -= g.width; cells < 0 {
			break
		}
		offset = g.end
	}
	return offset
}

// offsetAt returns the place for the cursor that is nearest to a column of a row.
func (d *document) offsetAt(row, column int) int {
	last := len(d.text)
	if d.hasRow(row + 1) {
		last = d.floor(d.rows[row+1] - 1)
	}
	return d.advance(d.rows[row], last, column)
}
