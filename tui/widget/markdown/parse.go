package markdown

import (
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// blockParsers are CommonMark's without HTML, which would swallow the rest of a paragraph.
func blockParsers() parser.Option {
	return parser.WithBlockParsers(
		util.Prioritized(parser.NewSetextHeadingParser(), 1),
		util.Prioritized(parser.NewThematicBreakParser(), 2),
		util.Prioritized(parser.NewListParser(), 3),
		util.Prioritized(parser.NewListItemParser(), 4),
		util.Prioritized(parser.NewCodeBlockParser(), 5),
		util.Prioritized(parser.NewATXHeadingParser(), 6),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 7),
		util.Prioritized(parser.NewBlockquoteParser(), 8),
		util.Prioritized(parser.NewParagraphParser(), 9),
	)
}

var fullParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		blockParsers(),
		parser.WithInlineParsers(
			util.Prioritized(extension.NewTaskCheckBoxParser(), 1),
			util.Prioritized(parser.NewCodeSpanParser(), 2),
			util.Prioritized(parser.NewLinkParser(), 3),
			util.Prioritized(parser.NewAutoLinkParser(), 4),
			util.Prioritized(parser.NewEmphasisParser(), 5),
			util.Prioritized(extension.NewStrikethroughParser(), 6),
		),
		parser.WithParagraphTransformers(util.Prioritized(extension.NewTableParagraphTransformer(), 1)),
		parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 1)),
	)
})

func parse(source string) (renderer, ast.Node) {
	r := renderer{source: []byte(source)}
	return r, fullParser().Parse(text.NewReader(r.source))
}

// Code is a code block, as it would be pasted.
type Code struct{ Language, Text string }

// CodeBlocks lists the code blocks of a whole message.
func CodeBlocks(message string) []Code {
	r := renderer{source: []byte(message)}
	return r.codeBlocks(parser.NewParser(blockParsers()).Parse(text.NewReader(r.source)), nil)
}

func (r renderer) codeBlocks(parent ast.Node, found []Code) []Code {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if node.IsRaw() {
			found = append(found, r.code(node))
		}
		found = r.codeBlocks(node, found)
	}
	return found
}

func (r renderer) code(node ast.Node) Code {
	block := Code{Text: strings.TrimSuffix(string(node.Lines().Value(r.source)), "\n")}
	if fenced, ok := node.(*ast.FencedCodeBlock); ok {
		block.Language = string(fenced.Language(r.source))
	}
	return block
}
