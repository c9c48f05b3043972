package chat

import (
	"strings"

	"battlelab/tui/theme"
	"battlelab/tui/widget/diff"
	"battlelab/tui/widget/markdown"
	"battlelab/tui/widget/markdown/flow"
	"battlelab/tui/widget/text"
)

// A block is a few lines that are cheap to draw. It is its own cache key,
// so it must be comparable and hold all that decides how it looks.
type block interface {
	Lines(width int) []string
}

// A section is one text of an entry, in blocks.
type section interface {
	Len() int
	// Source is the text that a search reads.
	Source() string
	// Locate returns the block that holds a byte of the source, and where that block starts.
	Locate(offset int) (index, start int)
	block(i int) block
}

// single makes a section of one block.
type single struct {
	only   block
	source string
}

func (s single) Len() int                    { return 1 }
func (s single) Source() string              { return s.source }
func (single) Locate(int) (index, start int) { return 0, 0 }
func (s single) block(int) block             { return s.only }

// headline is a styled mark, plain words and a styled note. Unless it wraps, the words give way to keep it to one line.
type headline struct {
	mark, words, note string
	style             theme.Style
	wrap              bool
}

func (h headline) Lines(width int) []string {
	mark, note := h.mark, h.note
	if mark != "" {
		mark += " "
	}
	if note != "" {
		note = "  " + note
	}
	room := width - text.Width(mark+note)
	if room < narrowest {
		return []string{text.Cut(mark+h.style.Render(text.OneLine(h.words))+note, width)}
	}
	if !h.wrap {
		return []string{mark + h.style.Render(text.Cut(text.OneLine(h.words), room)) + note}
	}
	lines := flow.Words(room, flow.Span{Text: h.words, Style: h.style})
	lines[len(lines)-1] += note
	return flow.Lead(lines, mark, text.Spaces(text.Width(mark)))
}

// look says how to draw plain text.
type look struct {
	// mark is styled, and leads the first line. Later lines are indented as far.
	mark  string
	style theme.Style
	form  form
}

type form uint8

const (
	words form = iota
	verbatim
	patch
)

// chunkSize is a multiple of the longest line in a patch, so a chunk of one is always whole lines.
const chunkSize = 2 * diff.LongestLine

// plain is text of any length. Where each of its chunks starts is found without reading the others.
type plain struct {
	look
	text string
}

func (p plain) Len() int       { return (len(p.text) + chunkSize - 1) / chunkSize }
func (p plain) Source() string { return p.text }

func (p plain) Locate(offset int) (index, start int) {
	if index = offset / chunkSize; index+1 < p.Len() && p.start(index+1) <= offset {
		index++
	}
	return index, p.start(index)
}

func (p plain) start(i int) int {
	if i == 0 {
		return 0
	}
	from := min((i-1)*chunkSize, len(p.text))
	return from + flow.Split(p.text[from:], chunkSize)
}

func (p plain) block(i int) block {
	c := chunk{p.look, p.text[p.start(i):p.start(i+1)]}
	if i > 0 {
		c.mark = text.Spaces(text.Width(c.mark))
	}
	return c
}

type chunk struct {
	look
	text string
}

func (c chunk) Lines(width int) []string {
	indent := text.Width(c.mark)
	span := flow.Span{Text: strings.TrimSuffix(c.text, "\n"), Style: c.style}
	var lines []string
	switch c.form {
	case words:
		lines = flow.Words(width-indent, span)
	case verbatim:
		lines = flow.Cells(width-indent, span)
	case patch:
		lines = diff.Paint(c.text, width-indent)
	}
	return flow.Lead(lines, c.mark, text.Spaces(indent))
}

// rich is Markdown. It is scanned when first drawn, which a search never needs.
type rich struct {
	text          string
	open, scanned bool
	doc           markdown.Document
}

func (r *rich) document() *markdown.Document {
	if !r.scanned {
		r.doc.Set(r.text, r.open)
		r.scanned = true
	}
	return &r.doc
}

func (r *rich) Len() int                             { return r.document().Len() }
func (r *rich) Source() string                       { return r.text }
func (r *rich) Locate(offset int) (index, start int) { return r.document().Locate(offset) }
func (r *rich) block(i int) block                    { return r.document().Block(i) }

// ending returns about the last n bytes of a text, without its final white space.
func ending(s string, n int) string {
	return strings.ToValidUTF8(strings.TrimRight(s[max(len(s)-n, 0):], " \t\n"), "")
}
