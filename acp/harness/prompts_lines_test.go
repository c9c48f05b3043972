package harness

import (
	"bufio"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSieveElidesOnlyLongStringsWhereverALineIsSplit(t *testing.T) {
	const longest = 20
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(rapid.StringOfN(rapid.RuneFrom([]rune("a\\\"\né")), 0, 30, -1), 1, 6).Draw(t, "texts")
		line, _ := json.Marshal(texts)
		for i, text := range texts {
			if quoted, _ := json.Marshal(text); len(quoted)-2 > longest {
				texts[i] = elided
			}
		}
		s, visits := &sieve{in: bufio.NewReaderSize(nil, rapid.IntRange(16, 40).Draw(t, "buffer"))}, 0
		log := strings.NewReader(string(line) + "\n" + string(line) + "\n" + string(line))
		err := s.each(t.Context(), log, func([]byte) int { return longest }, func(line []byte) {
			var got []string
			if visits++; json.Unmarshal(line, &got) != nil || !slices.Equal(got, texts) {
				t.Fatalf("got %s, want %q", line, texts)
			}
		})
		if err != nil || visits != 2 {
			t.Fatalf("%d lines, %v; want the two that are finished", visits, err)
		}
	})
}
