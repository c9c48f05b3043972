package highlight

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"battlelab/tui/theme"
	"battlelab/tui/widget/markdown/flow"
)

func TestColours(t *testing.T) {
	for _, test := range []struct {
		language, code string
		want           flow.Span
	}{
		{"go", "func f() {}", flow.Span{Text: "func", Style: theme.Keyword}},
		{"Go", "x := `raw`", flow.Span{Text: "`raw`", Style: theme.Good}},
		{"py", "x = 1 # why", flow.Span{Text: "# why", Style: theme.Dim}},
		{"tsx", "let n = 42", flow.Span{Text: "42", Style: theme.Literal}},
		{"java", "int n = 42;", flow.Span{Text: "42", Style: theme.Literal}},
		{"console", "echo 'hi'", flow.Span{Text: "'hi'", Style: theme.Good}},
		{"diff", "-old", flow.Span{Text: "-old", Style: theme.Bad}},
		{"klingon", "func f", flow.Span{Text: "func f"}},
		{"[", "func f", flow.Span{Text: "func f"}},
		{"js", strings.Repeat("var a;", 200), flow.Span{Text: strings.Repeat("var a;", 200)}},
	} {
		if got := Spans(test.language, test.code); !slices.Contains(got, test.want) {
			t.Errorf("%s: %q lacks %q", test.language, got, test.want)
		}
	}
}

func TestEveryLexerKeepsTheCode(t *testing.T) {
	const code = "RUN make\nCMD [\"a\"]\nall:\n\tif (x < 1) { return \"語\" } // c\n<style>a{}</style><script>f()</script>"
	for _, name := range lexers().Names(false) {
		var joined strings.Builder
		for _, span := range Spans(name, code) {
			joined.WriteString(span.Text)
		}
		if joined.String() != code {
			t.Errorf("%s gave %q", name, joined.String())
		}
	}
}

func TestTheCacheIsBounded(t *testing.T) {
	for i := range 5 * halfCache {
		Spans("json", strconv.Itoa(i))
	}
	if n := len(recent.newer) + len(recent.older); n > 2*halfCache {
		t.Errorf("it holds %d snippets", n)
	}
}

func BenchmarkLex(b *testing.B) {
	code := strings.Repeat("if err := store.Load(ctx, \"name\", 42); err != nil { return err }\n", 16)
	for _, language := range []string{"go", "python", "bash", "typescript"} {
		b.Run(language, func(b *testing.B) {
			b.SetBytes(int64(len(code)))
			for b.Loop() {
				lex(snippet{language, code})
			}
		})
	}
}
