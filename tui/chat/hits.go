package chat

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"battlelab/store/transcript"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

const mostHits = 10_000

// hit is a match in the source of an open entry's section.
type hit struct{ seq, section, offset int }

func (h hit) compare(other hit) int {
	return cmp.Or(cmp.Compare(h.seq, other.seq), cmp.Compare(h.section, other.section), cmp.Compare(h.offset, other.offset))
}

// results are the matches of a query in one version of the conversation.
type results struct {
	query   string
	version int
	hits    []hit
	// drawn matches the query in drawn lines, where it may have been wrapped.
	drawn *regexp.Regexp
}

func findHits(entries []*transcript.Entry, paths paths, query string, version int) results {
	found := results{query: query, version: version}
	if strings.TrimSpace(query) == "" {
		return found
	}
	found.drawn, query = wrapped(query), strings.ToLower(query)
	for seq := len(entries) - 1; seq >= 0 && len(found.hits) < mostHits; seq-- {
		for i, s := range slices.Backward(opened(entries[seq], paths).sections) {
			rest := strings.ToLower(s.Source())
			for at := strings.LastIndex(rest, query); at >= 0 && len(found.hits) < mostHits; at = strings.LastIndex(rest[:at], query) {
				found.hits = append(found.hits, hit{seq, i, at})
			}
		}
	}
	slices.Reverse(found.hits)
	return found
}

func wrapped(query string) *regexp.Regexp {
	var words []string
	for word := range strings.FieldsSeq(query) {
		var letters []string
		for _, letter := range word {
			letters = append(letters, regexp.QuoteMeta(string(letter)))
		}
		words = append(words, strings.Join(letters, `(?:\n *)?`))
	}
	pattern := strings.Join(words, `\s+`)
	if strings.HasPrefix(query, " ") {
		pattern = `(?:^|\s)` + pattern
	}
	if strings.HasSuffix(query, " ") {
		pattern += `(?:$|\s)`
	}
	return regexp.MustCompile("(?i)" + pattern)
}

// atOrBefore returns the index of the nearest match that is not after h, or else of the first.
func (r results) atOrBefore(h hit) int {
	i, exact := slices.BinarySearchFunc(r.hits, h, hit.compare)
	if exact {
		return i
	}
	return max(i-1, 0)
}

// mark is the cells of one line that belong to the nth match in a block.
type mark struct{ line, from, to, nth int }

func (r results) marks(lines []string) []mark {
	joined := ansi.Strip(strings.Join(lines, "\n"))
	var marks []mark
	at, line, x := 0, 0, 0
	advance := func(to int, passed func(part string)) {
		for part := range strings.Lines(joined[at:to]) {
			part, ended := strings.CutSuffix(part, "\n")
			passed(part)
			if x += text.Width(part); ended {
				line, x = line+1, 0
			}
		}
		at = to
	}
	for nth, match := range r.drawn.FindAllStringIndex(joined, -1) {
		advance(match[0], func(string) {})
		advance(match[1], func(part string) {
			marks = append(marks, mark{line, x + leadingSpaces(part), x + text.Width(part), nth})
		})
	}
	return marks
}

// currentHit returns the line of the current match, and which of its block's matches it is.
// Markup can hide a match or add one, so this is then only the nearest.
func (c *Chat) currentHit() (at position, nth int) {
	s := c.search
	h := s.hits[s.current]
	l := c.layout(h.seq)
	if h.section >= len(l.sections) {
		return position{seq: h.seq}, nowhere
	}
	index, start := l.sections[h.section].Locate(h.offset)
	first, _ := slices.BinarySearchFunc(s.hits, hit{h.seq, h.section, start}, hit.compare)
	at, nth = position{seq: h.seq, block: l.firstBlock(h.section) + index}, nowhere
	for _, m := range s.marks(c.blockLines(at.seq, at.block)) {
		if m.nth > nth && m.nth <= s.current-first {
			at.line, nth = m.line, m.nth
		}
	}
	return at, nth
}

// highlights are the matches in the blocks on screen. The zero value has none.
type highlights struct {
	// byBlock is keyed by each block's first line.
	byBlock map[position][]mark
	current position
	nth     int
}

func (c *Chat) hitsOnScreen() highlights {
	s := c.search
	if s == nil || len(s.hits) == 0 {
		return highlights{}
	}
	h := highlights{byBlock: map[position][]mark{}, nth: nowhere}
	for _, r := range c.rows {
		key := position{seq: r.seq, block: r.block}
		if _, done := h.byBlock[key]; !done {
			h.byBlock[key] = s.marks(c.blockLines(r.seq, r.block))
		}
	}
	if c.isOpen(s.hits[s.current].seq) {
		h.current, h.nth = c.currentHit()
	}
	return h
}

func (h highlights) paint(r row) string {
	line := r.text
	for _, m := range h.byBlock[position{seq: r.seq, block: r.block}] {
		if m.line != r.line {
			continue
		}
		style := theme.Selected
		if r.seq == h.current.seq && r.block == h.current.block && m.nth == h.nth {
			style += theme.Warn + theme.Bold + theme.Underline
		}
		line = restyle(line, m.from, m.to, style)
	}
	return line
}
