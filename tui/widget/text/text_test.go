package text

import (
	"math/rand/v2"
	"strings"
	"testing"

	"battlelab/tui/theme"
)

func TestNothingIsWiderThanAskedOrLostToAWrap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	pieces := []string{"a", "word", "-", " ", "  ", "日本", "…", "👍🏽", "e\u0301", "\t", "--flag"}
	for range 20_000 {
		var plain strings.Builder
		for range random.IntN(14) {
			plain.WriteString(pieces[random.IntN(len(pieces))])
		}
		line, width := plain.String(), 2+random.IntN(12)
		wrapped, flat := Wrap(line, width, theme.Plain), untab(line)
		for name, lines := range map[string][]string{
			"Wrap": wrapped, "Break": Break(line, width, theme.Plain),
			"Cut": {Cut(flat, width)}, "CutStart": {CutStart(flat, width)}, "Fit": {Fit(flat, width)},
		} {
			for _, got := range lines {
				if Width(got) > width {
					t.Fatalf("%s(%q, %d) gives %q", name, line, width, lines)
				}
			}
		}
		if solid := strings.NewReplacer(" ", "").Replace; solid(strings.Join(wrapped, "")) != solid(flat) {
			t.Fatalf("Wrap(%q, %d) gives %q", line, width, wrapped)
		}
	}
}
