package diff

import (
	"sort"
	"strings"

	"battlelab/tui/widget/markdown/flow"
)

// Rows is a patch at one width. It has been counted, and is painted only where it is read.
type Rows struct {
	text  string
	width int
	// marks has the start of every few lines, and then the end.
	marks []mark
}

type mark struct{ row, offset int }

// Fit counts the rows that [Paint] would make of a patch.
func (p Patch) Fit(width int) Rows {
	const rowsBetweenMarks = 16
	marks, at := []mark{{}}, mark{}
	for line := range strings.Lines(p.Text) {
		_, _, content := parse(line)
		at = mark{at.row + flow.CellRows(width-lead, content), at.offset + len(line)}
		if at.row >= marks[len(marks)-1].row+rowsBetweenMarks || at.offset == len(p.Text) {
			marks = append(marks, at)
		}
	}
	return Rows{p.Text, width, marks}
}

// Len is the number of rows.
func (r Rows) Len() int { return r.marks[len(r.marks)-1].row }

// Slice paints the rows from one index up to another.
func (r Rows) Slice(from, to int) []string {
	first := r.marks[sort.Search(len(r.marks), func(i int) bool { return r.marks[i].row > from })-1]
	last := r.marks[sort.Search(len(r.marks), func(i int) bool { return r.marks[i].row >= to })]
	return Paint(r.text[first.offset:last.offset], r.width)[from-first.row : to-first.row]
}
