package editor

import (
	"strings"
	"unicode"
)

const noGoal = -1

// motion gives the offset that a key moves to, or deletes up to.
type motion func(*Editor) int

func (e *Editor) previous() int { return e.floor(e.cursor - 1) }

func (e *Editor) next() int { return e.ceiling(e.cursor + 1) }

func (e *Editor) textStart() int { return 0 }

func (e *Editor) textEnd() int { return len(e.text) }

// lineStart and lineEnd pass over line breaks that are not drawn as such.
func (e *Editor) lineStart() int {
	for offset := e.cursor; ; {
		found := strings.LastIndexByte(e.text[:offset], '\n')
		if found < 0 {
			return 0
		}
		if offset = e.floor(found); e.glyphAt(offset).shown == newline {
			return offset + 1
		}
	}
}

func (e *Editor) lineEnd() int {
	for offset := e.cursor; ; {
		found := strings.IndexByte(e.text[offset:], '\n')
		if found < 0 {
			return len(e.text)
		}
		g := e.glyphAt(offset + found)
		if g.shown == newline {
			return offset + found
		}
		offset = g.end
	}
}

// restOfLine takes the line break when there is nothing else left, so that repeated kills go on.
func (e *Editor) restOfLine() int { return max(e.lineEnd(), e.next()) }

func (e *Editor) startOfLine() int { return min(e.lineStart(), e.previous()) }

func (e *Editor) wordStart() int { return e.backOver(inWord) }

func (e *Editor) tokenStart() int { return e.backOver(not(unicode.IsSpace)) }

// A masked text is one word, so that the cursor does not give away its shape.
func (e *Editor) backOver(inside func(rune) bool) int {
	if e.masked {
		return 0
	}
	before := strings.TrimRightFunc(e.text[:e.cursor], not(inside))
	return e.floor(len(strings.TrimRightFunc(before, inside)))
}

func (e *Editor) wordEnd() int {
	if e.masked {
		return len(e.text)
	}
	after := strings.TrimLeftFunc(e.text[e.cursor:], not(inWord))
	return e.ceiling(len(e.text) - len(strings.TrimLeftFunc(after, inWord)))
}

func inWord(r rune) bool {
	return r == '_' || unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark)
}

func not(is func(rune) bool) func(rune) bool { return func(r rune) bool { return !is(r) } }

// OnFirstRow reports whether the cursor has no row above it.
func (e *Editor) OnFirstRow() bool { return e.flat || e.rowOf(e.cursor) == 0 }

// OnLastRow reports whether the cursor has no row below it.
func (e *Editor) OnLastRow() bool { return e.flat || !e.hasRow(e.rowOf(e.cursor)+1) }

func (e *Editor) moveTo(offset int) { e.cursor, e.goal, e.run = offset, noGoal, alone }

func (e *Editor) moveRows(by int) {
	row := e.rowOf(e.cursor) + by
	if e.flat || row < 0 || !e.hasRow(row) {
		return
	}
	goal := e.goal
	if goal == noGoal {
		_, goal = e.locate(e.cursor)
	}
	e.moveTo(e.offsetAt(row, goal))
	e.goal = goal
}

func (e *Editor) click(x, y int) {
	switch row := e.top + max(y, 0); {
	case e.flat:
		e.moveTo(e.advance(e.floor(e.left), len(e.text), x))
	case e.hasRow(row):
		e.moveTo(e.offsetAt(row, x))
	default:
		e.moveTo(len(e.text))
	}
}
