package registry

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"battlelab/store/registry/grams"
)

// terms is what a hit must hold, in lower case, the longest first.
type terms []string

// parseTerms splits a query at white space, apart from what stands alone in double quotes. Nothing else is syntax.
func parseTerms(query string) (all terms) {
	rest := strings.ToLower(query)
	for rest = strings.TrimSpace(rest); rest != ""; rest = strings.TrimSpace(rest) {
		phrase, after, closed := strings.Cut(rest[1:], `"`)
		if rest[0] == '"' && closed && strings.TrimSpace(phrase) != "" && wordEnd(after) == 0 {
			all, rest = append(all, phrase), after
		} else {
			all, rest = append(all, rest[:wordEnd(rest)]), rest[wordEnd(rest):]
		}
	}
	slices.SortStableFunc(all, longestFirst)
	return all
}

func wordEnd(text string) int {
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		return end
	}
	return len(text)
}

func longestFirst(a, b string) int { return cmp.Compare(len(b), len(a)) }

// words is what the index is asked for.
func (t terms) words() []string {
	words := strings.Fields(strings.Join(t, " "))
	slices.SortStableFunc(words, longestFirst)
	return words[:min(len(words), grams.MostWords)]
}

// Snippet is a match and what is around it, on one line.
type Snippet struct{ Before, Match, After string }

func (s Snippet) String() string { return s.Before + s.Match + s.After }

// find reports whether every term is in one of the texts, and gives the first text with the longest.
func (t terms) find(texts iter.Seq[string]) (in string, ok bool) {
	missing := len(t)
	found := make([]bool, len(t))
	for text := range texts {
		lower := strings.ToLower(text)
		for i, term := range t {
			if found[i] || !strings.Contains(lower, term) {
				continue
			}
			if found[i] = true; i == 0 {
				in = text
			}
			if missing--; missing == 0 {
				return in, true
			}
		}
	}
	return "", false
}

// skip is the offset after some characters.
func skip(text string, characters int) int {
	for offset := range text {
		if characters--; characters < 0 {
			return offset
		}
	}
	return len(text)
}

// rarest is the term that says most about where the hit is in a text that [terms.find] gave.
func (t terms) rarest(lower string) string {
	best, fewest := t[0], strings.Count(lower, t[0])
	for _, term := range t[1:] {
		if n := strings.Count(lower, term); n > 0 && n < fewest {
			best, fewest = term, n
		}
	}
	return best
}

// snippet cuts out the surroundings of the rarest term.
func (t terms) snippet(text string) Snippet {
	const before, after = 40, 160
	lower := strings.ToLower(text)
	term := t.rarest(lower)
	ahead, _, _ := strings.Cut(lower, term)
	// Lower case has as many characters, but not always as many bytes.
	at := skip(text, utf8.RuneCountInString(ahead))
	end := at + skip(text[at:], utf8.RuneCountInString(term))
	from, to := at, end+skip(text[end:], after)
	for range before {
		_, size := utf8.DecodeLastRuneInString(text[:from])
		from -= size
	}
	s := Snippet{strings.TrimLeft(squeeze(text[from:at]), " "), squeeze(text[at:end]), strings.TrimRight(squeeze(text[end:to]), " ")}
	if from > 0 {
		s.Before = "…" + s.Before
	}
	if to < len(text) {
		s.After += "…"
	}
	return s
}

// squeeze copies a text with one space for each run of white space.
func squeeze(text string) string {
	runes := []rune(text)
	for i, r := range runes {
		if unicode.IsSpace(r) {
			runes[i] = ' '
		}
	}
	return string(slices.CompactFunc(runes, func(a, b rune) bool { return a == ' ' && b == ' ' }))
}
