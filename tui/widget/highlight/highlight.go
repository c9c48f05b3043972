// Package highlight colours source code.
//
// It embeds a chosen set of chroma's lexers and reads them on first use, because importing
// chroma's own lexers or styles would slow the start of every command.
package highlight

import (
	"embed"
	"io/fs"
	"strings"
	"sync"

	"github.com/alecthomas/chroma/v2"

	"battlelab/tui/theme"
	"battlelab/tui/widget/markdown/flow"
)

//go:embed lexers/*.xml
var files embed.FS

var lexers = sync.OnceValue(func() *chroma.LexerRegistry {
	registry := chroma.NewLexerRegistry()
	paths, _ := fs.Glob(files, "lexers/*.xml") // Only a malformed pattern fails.
	for _, path := range paths {
		registry.Register(shortlisted(chroma.MustNewXMLLexer(files, path)))
	}
	return registry
})

// aliases are names that agents give to code and chroma does not know.
var aliases = map[string]string{"console": "bash", "jsonc": "json", "terraform": "hcl", "tf": "hcl"}

// Spans splits code into coloured spans that add up to it. Code in an unknown language stays plain.
// Lexing costs a millisecond or two a kilobyte, so pass only what is on screen.
func Spans(language, code string) []flow.Span {
	if language == "" || minified(code) {
		return []flow.Span{{Text: code}}
	}
	return recent.get(snippet{strings.ToLower(language), code}, lex)
}

// minified code can take a lexer's patterns far too long, and colour would not make it readable.
func minified(code string) bool {
	const longestLine = 500
	for line := range strings.Lines(code) {
		if len(line) > longestLine {
			return true
		}
	}
	return false
}

func lex(s snippet) []flow.Span {
	if name, ok := aliases[s.language]; ok {
		s.language = name
	}
	lexer := lexers().Get(s.language)
	if lexer == nil {
		return []flow.Span{{Text: s.code}}
	}
	// Many patterns end at a newline, so the last line needs one too.
	tokens, err := lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, s.code+"\n")
	if err != nil {
		return []flow.Span{{Text: s.code}}
	}
	var spans []flow.Span
	var run flow.Span
	rest := s.code
	for token := tokens(); token != chroma.EOF; token = tokens() {
		// Spans are cut from the code itself, so a faulty lexer can miscolour it but never change it.
		if style := styleOf(token.Type); style != run.Style {
			spans, rest = append(spans, run), rest[len(run.Text):]
			run = flow.Span{Style: style}
		}
		run.Text = rest[:min(len(run.Text)+len(token.Value), len(rest))]
	}
	return append(spans, flow.Span{Text: rest, Style: run.Style})
}

var styles = map[chroma.TokenType]theme.Style{
	chroma.Keyword:           theme.Keyword,
	chroma.OperatorWord:      theme.Keyword,
	chroma.CommentPreproc:    theme.Keyword,
	chroma.KeywordConstant:   theme.Literal,
	chroma.Literal:           theme.Literal,
	chroma.LiteralString:     theme.Good,
	chroma.KeywordType:       theme.Accent,
	chroma.NameBuiltin:       theme.Accent,
	chroma.NameTag:           theme.Accent,
	chroma.GenericSubheading: theme.Accent,
	chroma.GenericHeading:    theme.Bold,
	chroma.GenericInserted:   theme.Good,
	chroma.GenericDeleted:    theme.Bad,
	chroma.Comment:           theme.Dim,
}

func styleOf(token chroma.TokenType) theme.Style {
	for _, kind := range [...]chroma.TokenType{token, token.SubCategory(), token.Category()} {
		if style, ok := styles[kind]; ok {
			return style
		}
	}
	return theme.Plain
}
