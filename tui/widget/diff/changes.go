package diff

import (
	"cmp"
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// anchor is a line that did not change, by its index on each side.
type anchor struct {
	before, after int
	previous      *anchor
}

// changes lists the runs of lines that differ. The library gives up after about a hundred
// differences and reports the rest as one, so it is only asked about the gaps between anchors.
func changes(before, after []string) []lcs.Diff {
	var all []lcs.Diff
	b, a := 0, 0
	for _, next := range append(anchors(before, after), anchor{before: len(before), after: len(after)}) {
		if was, now := before[b:next.before], after[a:next.after]; !slices.Equal(was, now) {
			for _, d := range lcs.DiffLines(was, now) {
				all = append(all, lcs.Diff{Start: b + d.Start, End: b + d.End, ReplStart: a + d.ReplStart, ReplEnd: a + d.ReplEnd})
			}
		}
		b, a = next.before+1, next.after+1
	}
	return all
}

// anchors finds the most lines that occur once on each side and in the same order, as patience diff does.
func anchors(before, after []string) []anchor {
	if len(before) == 0 || len(after) == 0 {
		return nil
	}
	inBefore, inAfter := positions(before), positions(after)
	// ends[n] is the earliest end of a chain of n+1 anchors.
	var ends []*anchor
	for b, line := range before {
		a, found := inAfter[line]
		if !found || a == repeated || inBefore[line] == repeated {
			continue
		}
		next := &anchor{before: b, after: a}
		n, _ := slices.BinarySearchFunc(ends, a, func(end *anchor, a int) int { return cmp.Compare(end.after, a) })
		if n > 0 {
			next.previous = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, nil)
		}
		ends[n] = next
	}
	chain := make([]anchor, len(ends))
	if n := len(ends) - 1; n >= 0 {
		for link := ends[n]; link != nil; link, n = link.previous, n-1 {
			chain[n] = *link
		}
	}
	return chain
}

const repeated = -1

func positions(lines []string) map[string]int {
	at := make(map[string]int, len(lines))
	for i, line := range lines {
		if _, seen := at[line]; seen {
			i = repeated
		}
		at[line] = i
	}
	return at
}
