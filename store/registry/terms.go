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

// find reports whether every term is in one of the texts, and gives the first place of the longest.
func (t terms) find(texts iter.Seq[string]) (in string, at int, ok bool) {
	missing := len(t)
	found := make([]bool, len(t))
	for text := range texts {
		lower := strings.ToLower(text)
		for i, term := range t {
			offset := strings.Index(lower, term)
			if found[i] || offset < 0 {
				continue
			}
			if found[i] = true; i == 0 {
				// Lower case has as many characters, but not always as many bytes.
				in, at = text, skip(text, utf8.RuneCountInString(lower[:offset]))
			}
			if missing--; missing == 0 {
				return in, at, true
			}
		}
	}
	return "", 0, false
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

// snippet cuts out the surroundings of what [terms.find] found.
func (t terms) snippet(text string, at int) Snippet {
	const before, after = 40, 160
	end := at + skip(text[at:], utf8.RuneCountInString(t[0]))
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
