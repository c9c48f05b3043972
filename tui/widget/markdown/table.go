package markdown

import (
	"slices"
	"strings"

	gfm "github.com/yuin/goldmark/extension/ast"

	"battlelab/tui/theme"
	"battlelab/tui/widget/markdown/flow"
	"battlelab/tui/widget/text"
)

const columnGap = 2

type cell []flow.Span

// grid is a table whose first row is its header. Every row has one cell for each alignment.
type grid struct {
	rows       [][]cell
	alignments []gfm.Alignment
}

// continuedTable draws later rows of a long table. They are measured together with its first
// block, so the columns line up from block to block unless a later cell needs more room.
func continuedTable(first, rows string, width int) []string {
	first = strings.TrimSuffix(first, "\n") + "\n"
	r, root := parse(first + rows)
	node, ok := root.FirstChild().(*gfm.Table)
	if !ok || node.NextSibling() != nil {
		return proseLines(rows, width)
	}
	g := r.table(node)
	return g.lines(min(strings.Count(first, "\n")-1, len(g.rows)), width)
}

func (r renderer) table(node *gfm.Table) grid {
	g := grid{alignments: node.Alignments}
	style := theme.Bold
	for row := node.FirstChild(); row != nil; row = row.NextSibling() {
		cells := make([]cell, len(g.alignments))
		for i, c := 0, row.FirstChild(); c != nil && i < len(cells); i, c = i+1, c.NextSibling() {
			cells[i] = r.inline(nil, c, style)
		}
		g.rows, style = append(g.rows, cells), theme.Plain
	}
	return g
}

// lines draws the rows from one index on.
func (g grid) lines(from, width int) []string {
	natural := g.naturalWidths()
	widths, ok := squeeze(natural, width-columnGap*(len(natural)-1))
	if !ok {
		return g.records(from, width)
	}
	wrapped := !slices.Equal(widths, natural)
	var lines []string
	for i := from; i < len(g.rows); i++ {
		if wrapped && i > 1 {
			lines = append(lines, "")
		}
		lines = append(lines, g.row(g.rows[i], widths)...)
		if i == 0 {
			var rules []string
			for _, width := range widths {
				rules = append(rules, rule(width))
			}
			lines = append(lines, strings.Join(rules, text.Spaces(columnGap)))
		}
	}
	return lines
}

func (g grid) naturalWidths() []int {
	widths := make([]int, len(g.alignments))
	for _, row := range g.rows {
		for i, spans := range row {
			width := 0
			for _, span := range spans {
				width += text.Width(strings.ReplaceAll(span.Text, "\t", flow.Tab))
			}
			widths[i] = max(widths[i], width)
		}
	}
	return widths
}

// squeeze narrows the widest columns until all fit, and fails if that leaves them too narrow to read.
func squeeze(natural []int, room int) (widths []int, ok bool) {
	const readable = 8
	widths = make([]int, len(natural))
	for limit := min(slices.Max(natural), room); limit >= min(slices.Max(natural), readable); limit-- {
		total := 0
		for i, width := range natural {
			widths[i] = min(width, limit)
			total += widths[i]
		}
		if total <= room {
			return widths, true
		}
	}
	return nil, false
}

func (g grid) row(cells []cell, widths []int) []string {
	var lines []string
	left := 0
	for i, spans := range cells {
		for y, part := range flow.Words(widths[i], spans...) {
			if y == len(lines) {
				lines = append(lines, "")
			}
			if part != "" {
				lines[y] += text.Spaces(left+offset(g.alignments[i], widths[i]-text.Width(part))-text.Width(lines[y])) + part
			}
		}
		left += widths[i] + columnGap
	}
	return lines
}

func offset(alignment gfm.Alignment, spare int) int {
	switch alignment {
	case gfm.AlignRight:
		return spare
	case gfm.AlignCenter:
		return spare / 2
	default:
		return 0
	}
}

// records draws a table that has too many columns for the screen, one cell to a line.
func (g grid) records(from, width int) []string {
	var lines []string
	rows := g.rows[max(from, 1):]
	if len(g.rows) == 1 {
		rows = [][]cell{make([]cell, len(g.alignments))}
	}
	for n, row := range rows {
		if n > 0 || from > 0 {
			lines = append(lines, "")
		}
		for i, spans := range row {
			lines = append(lines, flow.Words(width, slices.Concat(g.rows[0][i], cell{{Text: ": "}}, spans)...)...)
		}
	}
	return lines
}
