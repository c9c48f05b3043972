package highlight

import (
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/chroma/v2"
)

func TestAShortlistChangesNoToken(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := strings.Split("if|SELECT|select|func|def|class|import|FROM|int|true|name|Name|f(x)|a.b|key: |x = |0x1F|1.5e3|é|語|"+
		"\n|\n|\n| | | |\t|// c|/* c */|# c|-- c|\"s\\n\"|'c'|`r`|${v}|<a b=\"c\">|</a>|#include <a>|@@|=>|::|[t]|```", "|")
	for r := '!'; r <= '~'; r++ {
		pieces = append(pieces, string(r))
	}
	plain := chroma.NewLexerRegistry()
	paths, _ := fs.Glob(files, "lexers/*.xml")
	for _, path := range paths {
		plain.Register(chroma.MustNewXMLLexer(files, path))
	}
	for _, lexer := range plain.Lexers {
		for range 40 {
			var code strings.Builder
			for range 30 {
				// Chroma's engine lets [^\W\d] match a digit, and so takes Java's numbers for names. A shortlist does not.
				if piece := pieces[random.IntN(len(pieces))]; lexer.Config().Name != "Java" || !strings.ContainsAny(piece, "0123456789") {
					code.WriteString(piece)
				}
			}
			want, err := chroma.Tokenise(lexer, nil, code.String()+"\n")
			got, fastErr := chroma.Tokenise(lexers().Get(lexer.Config().Name), nil, code.String()+"\n")
			if err != nil || fastErr != nil || !slices.Equal(got, want) {
				t.Fatalf("%s, %q:\ngot  %v, %v\nwant %v, %v", lexer.Config().Name, code.String(), got, fastErr, want, err)
			}
		}
	}
}
