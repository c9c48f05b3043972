package markdown_test

import (
	"fmt"
	"strings"
	"testing"

	"battlelab/tui/pane/panetest"
	"battlelab/tui/widget/markdown"
)

// BenchmarkAwkwardScreen draws the first screen of text that is hard on a parser or a lexer.
func BenchmarkAwkwardScreen(b *testing.B) {
	fill := func(piece string) string { return strings.Repeat(piece, 64<<10/len(piece)) }
	messages := map[string]string{
		"brackets":    fill("[a]("),
		"stars":       fill("*a **b "),
		"quotes":      fill("> "),
		"lists":       fill("- "),
		"angles":      fill("<a "),
		"links":       fill("www.a.b/c@d "),
		"300 columns": strings.Repeat("|h", 300) + "|\n" + strings.Repeat("|-", 300) + "|\n" + fill(strings.Repeat("|cell", 300)+"|\n"),
	}
	for _, language := range []string{"c", "cpp", "java", "csharp", "js", "json", "yaml", "html", "bash", "python", "ruby", "rust", "sql", "markdown"} {
		messages[language+" dense"] = "```" + language + "\n" + fill(strings.Repeat(`{"a":[1,2],b:f(x)<y},`, 7)+"§\n")
		messages[language+" ordinary"] = "```" + language + "\n" + fill("    total = price(item, \"net\") + §;\n")
		messages[language+" words"] = "```" + language + "\n" + fill("some plain words that are not code at all and go on for a while §\n")
	}
	for name, message := range messages {
		panetest.Bench(b, name, func(i int) {
			// Blocks that are new each time are in no cache.
			var fresh strings.Builder
			for part := range strings.SplitSeq(message, "§") {
				fmt.Fprint(&fresh, part, i, "_", fresh.Len())
			}
			var doc markdown.Document
			doc.Set(fresh.String(), false)
			for block, rows := 0, 0; block < doc.Len() && rows < 45; block++ {
				rows += len(doc.Block(block).Lines(160))
			}
		})
	}
}
