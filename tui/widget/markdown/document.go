// Package markdown draws an agent's Markdown as styled lines, at a cost that follows what is on screen.
//
// A [Document] splits text into blocks of a few kilobytes at most, by a scan that reads each line
// once. Only [Block.Lines] parses, and it sees no other block, so the end of a long message is as
// cheap to draw as a short one. A finished block never changes, and is comparable: use it as a cache key.
//
// It departs from CommonMark where a conversation reads better: line breaks are kept, and raw HTML
// and link definitions show as they were written.
package markdown

import (
	"sort"
	"strings"

	"battlelab/tui/widget/markdown/flow"
)

// Document is a message that may still be growing. The zero value is empty.
type Document struct {
	text string
	// settled has read the complete lines. whole has also read the last, which may yet change its meaning.
	settled, whole scanner
}

// Set gives the document its text, which must begin with all the text that it had before.
// While open, more is expected.
func (d *Document) Set(text string, open bool) {
	d.text = text
	for {
		rest := text[d.settled.at:]
		size := strings.IndexByte(rest[:min(len(rest), longestLine)], '\n') + 1
		if size == 0 && len(rest) <= longestLine {
			break
		}
		if size == 0 {
			size = flow.Split(rest, longestLine)
		}
		d.settled.read(rest[:size])
	}
	d.whole = d.settled
	// Half a marker would flicker: the dash that begins a list also makes a heading of the line above.
	if last := text[d.settled.at:]; last != "" && (!open || strings.Trim(last, " -=*#`~|:") != "") {
		d.whole.read(last)
	}
	if d.whole.current.kind != none {
		d.whole.current.unfinished = open
		d.whole.finish()
	}
}

// Len is the number of blocks.
func (d *Document) Len() int { return len(d.whole.done) }

// Block returns a block by its index.
func (d *Document) Block(i int) Block {
	e := d.whole.done[i]
	return Block{shape: e.shape, source: e.source.of(d.text), context: e.context.of(d.text)}
}

// Locate returns the block that holds a byte of the text, and where that block starts.
func (d *Document) Locate(offset int) (index, start int) {
	blocks := d.whole.done
	if len(blocks) == 0 {
		return 0, 0
	}
	index = sort.Search(len(blocks)-1, func(i int) bool { return blocks[i].source.to > offset })
	return index, min(blocks[index].source.from, offset)
}

// Block is a part of a document that can be drawn without the rest.
type Block struct {
	shape
	source string
	// context is the language of code, or the first block of a table that this one continues.
	context string
}

// Lines draws the block. It may have no lines.
func (b Block) Lines(width int) []string {
	source, margin := dedent(b.source, b.margin), min(b.margin, width/4)
	var lines []string
	switch {
	case b.kind == code && b.unfinished:
		// Lexing again for each chunk of a stream would cost more than the rest of the frame.
		lines = codeLines("", source, width-margin)
	case b.kind == code:
		lines = codeLines(b.context, source, width-margin)
	case b.context != "":
		lines = continuedTable(dedent(b.context, b.margin), source, width-margin)
	default:
		lines = proseLines(source, width-margin)
	}
	if margin > 0 {
		flow.Lead(lines, strings.Repeat(" ", margin), strings.Repeat(" ", margin))
	}
	if b.gap && len(lines) > 0 {
		return append([]string{""}, lines...)
	}
	return lines
}

func dedent(source string, margin int) string {
	if margin == 0 {
		return source
	}
	var out strings.Builder
	for line := range strings.Lines(source) {
		_, rest := indentation(line, margin)
		out.WriteString(rest)
	}
	return out.String()
}
