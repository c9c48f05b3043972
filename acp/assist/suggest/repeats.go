package suggest

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"

	"battlelab/acp/assist/typed"
	"battlelab/store/library"
)

const (
	// maxMisses bounds the work: an alignment either uses a message up, or is one of a seed's few misses.
	maxMisses = 6
	maxHoles  = 8
	// cutAt is the length at which a gathered message is cut. The rest of it is unknown, so it makes no template.
	cutAt = 1500
)

// tokenForm keeps a URL, a path or a name whole, and parts it from the marks around it. Scripts without spaces go by the character.
var tokenForm = sync.OnceValue(func() *regexp.Regexp {
	const unspaced, marks = `\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}，。、：；！？`, "\\s\"`()\\[\\]<>,;"
	return regexp.MustCompile(`\[secret\]|[^` + unspaced + marks + `'#](?:[^` + unspaced + marks + `]*[^` + unspaced + marks + `'.:!?])?|\S`)
})

// sample is a message in tokens.
type sample struct {
	typed.Message
	spans [][]int
	// ids has a number for each token, the same for those that differ only in case. bag is ids, sorted.
	ids, bag []rune
	words    int
}

func (s *sample) token(i int) string { return s.Text[s.spans[i][0]:s.spans[i][1]] }

func isWord(token string) bool {
	return strings.ContainsFunc(token, func(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) })
}

func samplesOf(messages []typed.Message) (samples []*sample) {
	ids := map[string]rune{}
	for _, m := range messages {
		if strings.HasSuffix(m.Text, "…") && utf8.RuneCountInString(m.Text) >= cutAt {
			continue
		}
		s := &sample{Message: m, spans: tokenForm().FindAllStringIndex(m.Text, -1)}
		for i := range s.spans {
			key := strings.ToLower(s.token(i))
			if _, known := ids[key]; !known {
				ids[key] = rune(len(ids))
			}
			s.ids = append(s.ids, ids[key])
			if isWord(key) {
				s.words++
			}
		}
		s.bag = slices.Sorted(slices.Values(s.ids))
		samples = append(samples, s)
	}
	return samples
}

// likeness is the share of the longer message's tokens that the other has too, in any order.
func likeness(a, b *sample) float64 {
	shared := 0
	for i, j := 0, 0; i < len(a.bag) && j < len(b.bag); {
		switch x, y := a.bag[i], b.bag[j]; {
		case x < y:
			i++
		case x > y:
			j++
		default:
			shared, i, j = shared+1, i+1, j+1
		}
	}
	return float64(shared) / float64(max(len(a.bag), len(b.bag), 1))
}

// member is a message of a family. at gives the place in it of each of the seed's tokens, or -1.
type member struct {
	*sample
	at []int
}

func align(seed, other *sample) member {
	m := member{sample: other, at: slices.Repeat([]int{-1}, len(seed.ids))}
	i, j := 0, 0
	for _, diff := range append(lcs.DiffRunes(seed.ids, other.ids), lcs.Diff{Start: len(seed.ids)}) {
		for ; i < diff.Start && j < len(other.ids); i, j = i+1, j+1 {
			if seed.ids[i] == other.ids[j] {
				m.at[i] = j
			}
		}
		i, j = diff.End, diff.ReplEnd
	}
	return m
}

// family is messages that say one thing. The first is the seed, and fixed lists its tokens that all of them have.
type family struct {
	members []member
	fixed   []int
}

func familyOf(seed *sample) *family {
	m := align(seed, seed)
	return &family{members: []member{m}, fixed: slices.Clone(m.at)}
}

func (f *family) words(tokens []int) (n int) {
	for _, i := range tokens {
		if isWord(f.members[0].token(i)) {
			n++
		}
	}
	return n
}

// adopt takes a message in if enough would stay fixed: half of a short message, or a run too long to be chance.
func (f *family) adopt(other *sample) bool {
	seed := f.members[0]
	m := align(seed.sample, other)
	fixed := slices.DeleteFunc(slices.Clone(f.fixed), func(i int) bool { return m.at[i] < 0 })
	holes := 0
	for n := 1; n < len(fixed); n++ {
		if fixed[n] != fixed[n-1]+1 || m.at[fixed[n]] != m.at[fixed[n-1]]+1 {
			holes++
		}
	}
	words, longest := f.words(fixed), max(seed.words, other.words)
	enough := words*5 >= longest*3 || words >= 10 && words*3 >= longest
	// A stranger must not wear down what several others agree on.
	erodes := len(f.members) > 2 && words*4 < f.words(f.fixed)*3
	if words < 3 || !enough || erodes || holes > min(maxHoles, words/2) {
		return false
	}
	f.members, f.fixed = append(f.members, m), fixed
	return true
}

func (f *family) sent() (n int) {
	for _, m := range f.members {
		n += m.Count
	}
	return n
}

// saving is the number of words that a template would have spared, or 0 if it is not worth having.
func (f *family) saving() int {
	words, sent := f.words(f.fixed), f.sent()
	if words < 8 && sent < 3 || words < 5 && len(f.members) < 3 {
		return 0
	}
	return words * (sent - 1)
}

// findLocally needs no model. The two best variables come early enough to be among those kept.
func findLocally(messages []typed.Message) []library.Suggestion {
	templates, variables := findTemplates(messages), findVariables(messages)
	best := min(len(variables), 2)
	return append(slices.Insert(templates, min(len(templates), library.MaxSuggestions-best), variables[:best]...), variables[best:]...)
}

// findTemplates drafts a template for each family of near-repeated messages, the most useful first.
func findTemplates(messages []typed.Message) (drafts []library.Suggestion) {
	type neighbour struct {
		*sample
		likeness float64
	}
	samples := samplesOf(messages)
	near, weight := map[*sample][]neighbour{}, map[*sample]float64{}
	for i, a := range samples {
		weight[a] += float64(a.Count)
		for _, b := range samples[:i] {
			if l := likeness(a, b); l >= 1.0/3 {
				near[a], near[b] = append(near[a], neighbour{b, l}), append(near[b], neighbour{a, l})
				weight[a], weight[b] = weight[a]+l*float64(b.Count), weight[b]+l*float64(a.Count)
			}
		}
	}
	// The most typical message makes the best seed.
	slices.SortStableFunc(samples, func(a, b *sample) int { return cmp.Compare(weight[b], weight[a]) })
	var families []*family
	used := map[*sample]bool{}
	for _, seed := range samples {
		if used[seed] {
			continue
		}
		f, misses := familyOf(seed), 0
		slices.SortStableFunc(near[seed], func(a, b neighbour) int { return cmp.Compare(b.likeness, a.likeness) })
		for _, n := range near[seed] {
			if misses < maxMisses && !used[n.sample] && !f.adopt(n.sample) {
				misses++
			}
		}
		if f.saving() > 0 {
			families = append(families, f)
			for _, m := range f.members {
				used[m.sample] = true
			}
		}
	}
	slices.SortStableFunc(families, func(a, b *family) int { return cmp.Compare(b.saving(), a.saving()) })
	names := map[string]bool{}
	for _, f := range families {
		draft := f.template()
		draft.Name = unique(draft.Name, " ", names)
		drafts = append(drafts, draft)
	}
	return drafts
}
