package markdown_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"

	"battlelab/tui/theme"
	"battlelab/tui/widget/markdown"
)

func draw(doc *markdown.Document, width int) []string {
	var lines []string
	for i := range doc.Len() {
		lines = append(lines, doc.Block(i).Lines(width)...)
	}
	return lines
}

func drawWhole(source string, width int) []string {
	var doc markdown.Document
	doc.Set(source, false)
	return draw(&doc, width)
}

func plain(source string, width int) string {
	return ansi.Strip(strings.Join(drawWhole(source, width), "\n"))
}

func TestDrawing(t *testing.T) {
	for _, test := range []struct{ name, source, want string }{
		{"paragraphs", "\n\none\ntwo\n\n\n\nthree\n\n", "one\ntwo\n\nthree"},
		{"wrapping", "The rounding **happens twice in** the total", "The rounding happens twice in\nthe total"},
		{"wide characters", "ab " + strings.Repeat("語", 15), "ab " + strings.Repeat("語", 13) + "\n語語"},
		{"headings", "# One\ntext\n## Two\nThree\n===", "One\ntext\n\nTwo\n\nThree"},
		{"a link", "[docs](http://a.b/c) <http://d.e>", "docs (http://a.b/c) http://d.e"},
		{"a link that is its address", "[a.go](a.go)", "a.go"},
		{"a link definition", "see [1]\n\n[1]: http://a.b", "see [1]\n\n[1]: http://a.b"},
		{"an image", "![cat](c.png)", "Image: cat (c.png)"},
		{"generics and HTML", "Vec<String>\n\n<div>\n<!-- x -->", "Vec<String>\n\n<div>\n<!-- x -->"},
		{"a type that looks like a link", "Box<std::io::Error>", "Box<std::io::Error>"},
		{"escapes", `\*a\* &lt; &#65; \&amp; ` + "`&lt;`", "*a* < A &amp; &lt;"},
		{"control entities", "&#27;[2J&#x9b;&#10;&#x202e;\n[a](&#7;&Tab;)", "&#27;[2J&#x9b;&#10;&#x202e;\na (&#7;&Tab;)"},
		{"nested lists", "- a\n  - b\n    1. c\n- d", "• a\n  • b\n    1. c\n• d"},
		{"numbers line up", "9. a\n10. b", " 9. a\n10. b"},
		{"a loose list", "1. a\n\n   more\n\n   - b\n2. c", "1. a\n\n   more\n\n   • b\n2. c"},
		{"tasks", "- [x] a\n- [ ] b", "✓ a\n○ b"},
		{"quotes", "> a\n>\n> b\n> > c", "│ a\n│ \n│ b\n│ │ c"},
		{"a rule", "a\n\n---", "a\n\n" + strings.Repeat("─", 30)},
		{"code", "a\n```go\nif *x* {\n\n\ty\n```\nb", "a\n\n  if *x* {\n  \n      y\n\nb"},
		{"a fence inside a longer one", "````\n```\n# a\n```\n````", "  ```\n  # a\n  ```"},
		{"an unclosed fence", "```\n# a", "  # a"},
		{"indented code", "a\n\n    *b*\n    ```\n\nc", "a\n\n  *b*\n  ```\n\nc"},
		{"code in an item", "1. a\n   ```sh\n   ls\n\n   pwd\n   ```\n2. b", "1. a\n     ls\n     \n     pwd\n2. b"},
		{"code on an item's line", "- ```\n  a\n\n  b\n  ```\n\n*c*", "•   a\n    \n    b\n\nc"},
		{"a table", "See:\n| a | num |\n|---|--:|\n| `x\\|y` | 1 |\nend", "See:\n\na    num\n───  ───\nx|y    1\n\nend"},
		{
			"a table that wraps", "k|v\n-|-\n1|the quick brown fox jumps over it\n2|b",
			"k  v\n─  " + strings.Repeat("─", 27) + "\n1  the quick brown fox jumps\n   over it\n\n2  b",
		},
		{
			"a table too wide for columns", "a|b|c|d\n-|-|-|-\n" + strings.Repeat("|12345678", 4),
			"a: 12345678\nb: 12345678\nc: 12345678\nd: 12345678",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			if d := cmp.Diff(test.want, plain(test.source, 30)); d != "" {
				t.Error(d)
			}
		})
	}
}

func TestEachLineCarriesItsOwnStyle(t *testing.T) {
	want := []string{"a " + theme.Bold.Render("bold"), theme.Bold.Render("word")}
	if d := cmp.Diff(want, drawWhole("a **bold word**", 8)); d != "" {
		t.Error(d)
	}
}

func TestCodeIsHighlightedOnceItsFenceCloses(t *testing.T) {
	var doc markdown.Document
	for _, source := range []string{"```go\nreturn\n``", "```go\nreturn\n```\n"} {
		doc.Set(source, true)
		want := "  return"
		if strings.HasSuffix(source, "\n") {
			want = "  " + theme.Keyword.Render("return")
		}
		if d := cmp.Diff([]string{want}, draw(&doc, 20)); d != "" {
			t.Error(d)
		}
	}
}

func TestLongThingsAreSplitAndLoseNothing(t *testing.T) {
	for name, test := range map[string]struct{ head, each string }{
		"code":      {"```\n", "w%d\n"},
		"table":     {"|a|b|\n|-|-|\n", "|w%d|x|\n"},
		"list":      {"", "- w%d\n"},
		"paragraph": {"", "w%d "},
	} {
		t.Run(name, func(t *testing.T) {
			source, want := []byte(test.head), []string{}
			for i := range 5000 {
				source, want = fmt.Appendf(source, test.each, i), append(want, fmt.Sprint("w", i))
			}
			got := slices.DeleteFunc(strings.Fields(plain(string(source), 60)), func(word string) bool { return word[0] != 'w' })
			if d := cmp.Diff(want, got); d != "" {
				t.Error(d)
			}
			var doc markdown.Document
			if doc.Set(string(source), false); doc.Len() < len(source)/4096 {
				t.Errorf("%d bytes make only %d blocks", len(source), doc.Len())
			}
		})
	}
}

func TestCodeBlocks(t *testing.T) {
	got := markdown.CodeBlocks("`no`\n```go\n\ta\n```\n- item\n  ~~~\n  b\n  ~~~\n> ```sh\n> c")
	if d := cmp.Diff([]markdown.Code{{"go", "\ta"}, {"", "b"}, {"sh", "c"}}, got); d != "" {
		t.Error(d)
	}
}

var fragments = []string{
	"\n", "\n", "\n\n", " ", "  ", "    ", "\t", "word ", "- ", "1. ", "- [x] ", "> ", "# ", "---", "```", "```go\n", "~~~",
	"|", "|a|b|\n|-|:-:|\n", "|語|x y z|\n", "*", "**", "`", "[a](b)", "&#27;", "<b>", "\\", "日本語", "👩‍👩‍👧", "e\u0301",
}

func TestStreamingDrawsTheSameAsWhole(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		var source string
		for range random.IntN(60) {
			fragment := fragments[random.IntN(len(fragments))]
			if random.IntN(100) == 0 {
				fragment = strings.Repeat(fragment, 5000/len(fragment))
			}
			source += fragment
		}
		var doc markdown.Document
		for n := 0; n < len(source); n += 1 + random.IntN(40) {
			doc.Set(source[:n], true)
		}
		doc.Set(source, false)
		width := 4 + random.IntN(80)
		lines := draw(&doc, width)
		if d := cmp.Diff(drawWhole(source, width), lines); d != "" {
			t.Fatalf("seed %d: %s", seed, d)
		}
		for _, line := range lines {
			if ansi.StringWidth(line) > width || strings.ContainsFunc(ansi.Strip(line), unicode.IsControl) {
				t.Fatalf("seed %d: %q does not fit in %d cells", seed, line, width)
			}
		}
	}
}
