package markdown

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"

	"battlelab/tui/theme"
	"battlelab/tui/widget/highlight"
	"battlelab/tui/widget/markdown/flow"
	"battlelab/tui/widget/text"
)

const (
	bullet = "•"
	// narrowest is the least room that nesting may leave for text. Anything deeper is not indented.
	narrowest = 4
)

// renderer draws the nodes that were parsed from its source.
type renderer struct{ source []byte }

func proseLines(source string, width int) []string {
	r, root := parse(source)
	return r.children(root, width)
}

func codeLines(info, source string, width int) []string {
	if source == "" {
		return nil
	}
	language := strings.TrimSpace(info)
	if end := strings.IndexAny(language, " \t,:{"); end >= 0 {
		language = language[:end]
	}
	return nest("  ", "  ", width, func(width int) []string {
		return flow.Cells(width, highlight.Spans(language, strings.TrimSuffix(source, "\n"))...)
	})
}

// nest draws something in the room that its leads leave.
func nest(first, rest string, width int, draw func(width int) []string) []string {
	room := width - text.Width(first)
	if room < narrowest {
		return draw(width)
	}
	lines := draw(room)
	if len(lines) == 0 {
		return []string{first}
	}
	return flow.Lead(lines, first, rest)
}

func (r renderer) children(parent ast.Node, width int) []string {
	var lines []string
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if len(lines) > 0 && (node.Kind() == ast.KindHeading || ast.IsParagraph(node) && ast.IsParagraph(node.PreviousSibling())) {
			lines = append(lines, "")
		}
		lines = append(lines, r.block(node, width)...)
	}
	return lines
}

func (r renderer) block(node ast.Node, width int) []string {
	switch node := node.(type) {
	case *ast.Heading:
		style := theme.Bold
		if node.Level <= 2 {
			style += theme.Accent
		}
		return flow.Words(width, r.inline(nil, node, style)...)
	case *ast.ThematicBreak:
		return []string{rule(width)}
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		block := r.code(node)
		return codeLines(block.Language, block.Text, width)
	case *ast.Blockquote:
		bar := theme.Dim.Render(theme.Divider) + " "
		return nest(bar, bar, width, func(width int) []string { return r.children(node, width) })
	case *ast.List:
		return r.list(node, width)
	case *gfm.Table:
		return r.table(node).lines(0, width)
	}
	return flow.Words(width, r.inline(nil, node, theme.Plain)...)
}

func rule(width int) string { return theme.Dim.Render(strings.Repeat(theme.Rule, max(width, 0))) }

func (r renderer) list(list *ast.List, width int) []string {
	var lines []string
	number, digits := list.Start, len(strconv.Itoa(list.Start+list.ChildCount()-1))
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		marker := checkBox(item)
		if list.IsOrdered() {
			marker = fmt.Sprintf("%*d. %s", digits, number, marker)
			number++
		} else if marker == "" {
			marker = bullet + " "
		}
		draw := func(width int) []string { return r.children(item, width) }
		lines = append(lines, nest(marker, text.Spaces(text.Width(marker)), width, draw)...)
	}
	return lines
}

func checkBox(item ast.Node) string {
	if !item.HasChildren() {
		return ""
	}
	box, ok := item.FirstChild().FirstChild().(*gfm.TaskCheckBox)
	switch {
	case !ok:
		return ""
	case box.IsChecked:
		return theme.Good.Render(theme.Done) + " "
	}
	return theme.Waiting + " "
}
