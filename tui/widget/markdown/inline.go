package markdown

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/util"

	"battlelab/tui/theme"
	"battlelab/tui/widget/markdown/flow"
)

// inline appends the spans of a node's children.
func (r renderer) inline(spans []flow.Span, parent ast.Node, style theme.Style) []flow.Span {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Text:
			spans = append(spans, flow.Span{Text: r.words(node), Style: style})
		case *ast.CodeSpan:
			spans = r.inline(spans, node, with(style, theme.Accent))
		case *ast.Emphasis:
			emphasis := theme.Italic
			if node.Level > 1 {
				emphasis = theme.Bold
			}
			spans = r.inline(spans, node, with(style, emphasis))
		case *gfm.Strikethrough:
			spans = r.inline(spans, node, with(style, theme.Strike))
		case *ast.Link:
			spans = r.link(spans, node, node.Destination, style)
		case *ast.Image:
			spans = r.link(append(spans, flow.Span{Text: "Image: ", Style: theme.Dim}), node, node.Destination, style)
		case *ast.AutoLink:
			spans = append(spans, autoLink(string(node.Label(r.source)), style))
		}
	}
	return spans
}

// with adds a style only once, however deeply it is nested.
func with(style, added theme.Style) theme.Style {
	if strings.Contains(string(style), string(added)) {
		return style
	}
	return style + added
}

func (r renderer) words(node *ast.Text) string {
	written := node.Value(r.source)
	switch {
	case node.IsRaw():
		return strings.ReplaceAll(string(written), "\n", " ")
	case node.SoftLineBreak() || node.HardLineBreak():
		return unescape(written) + "\n"
	}
	return unescape(written)
}

// link always shows where it leads, because its words may claim otherwise.
func (r renderer) link(spans []flow.Span, node ast.Node, destination []byte, style theme.Style) []flow.Span {
	start, url := len(spans), unescape(destination)
	spans = r.inline(spans, node, with(style, theme.Underline))
	var words strings.Builder
	for _, span := range spans[start:] {
		words.WriteString(span.Text)
	}
	if words.String() == url {
		return spans
	}
	return append(spans, flow.Span{Text: " (" + url + ")", Style: theme.Dim})
}

// autoLink puts the brackets back on what only looks like an address, as in Box<std::io::Error>.
func autoLink(address string, style theme.Style) flow.Span {
	if !strings.Contains(address, "://") {
		return flow.Span{Text: "<" + address + ">", Style: style}
	}
	return flow.Span{Text: address, Style: with(style, theme.Underline)}
}

var escapes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\[[:punct:]]|&#?\w+;`) })

// unescape resolves backslashes and entities. The text was sanitised while its entities were
// still spelt out, so one that stands for a control character is left as it was written.
func unescape(written []byte) string {
	if !bytes.ContainsAny(written, `\&`) {
		return string(written)
	}
	return string(escapes().ReplaceAllFunc(written, func(escape []byte) []byte {
		if escape[0] == '\\' {
			return escape[1:]
		}
		resolved := util.ResolveNumericReferences(util.ResolveEntityNames(escape))
		if bytes.ContainsFunc(resolved, func(r rune) bool { return !unicode.IsGraphic(r) }) {
			return escape
		}
		return resolved
	}))
}
