package redact

import (
	"slices"
	"sort"
	"strings"
)

// An index finds patterns in text. It never changes once built.
//
// An automaton over every spelling would be huge, and could still not follow a line break at an
// arbitrary place. So a filter picks the few places where a pattern may start, and there the text is
// decoded and compared with the patterns, whose sorted keys serve as a trie.
type index struct {
	patterns []pattern
	filter   filter
}

// with returns an index of the patterns of x, which may be nil, and more.
func (x *index) with(more []pattern) *index {
	if x == nil {
		x = &index{}
	}
	next := &index{patterns: slices.Concat(x.patterns, more), filter: x.filter}
	slices.SortFunc(next.patterns, func(a, b pattern) int { return strings.Compare(a.key, b.key) })
	for i := range more {
		next.filter.add(more[i].key)
	}
	return next
}

// A finding is what starts at one place in a text.
type finding struct {
	end  int  // of the longest pattern there, or 0
	open bool // more text could complete or lengthen one
}

func (x *index) match(text string, start int) finding {
	var found finding
	var met dialect
	for d := range allEscapes + 1 {
		if d&^met == 0 {
			r := reader{text: text, pos: start, dialect: d}
			x.search(&r, &found)
			met |= r.met
		}
	}
	return found
}

// search narrows the patterns down by their keys, and compares in full those whose key is used up.
func (x *index) search(r *reader, found *finding) {
	start := *r
	if !x.filter.admits(r) {
		return
	}
	r.seek(start.pos)
	r.starved = false
	patterns := x.patterns
	for depth := 0; len(patterns) > 0; depth++ {
		for len(patterns) > 0 && len(patterns[0].key) == depth {
			r.met |= found.compare(&patterns[0], start)
			patterns = patterns[1:]
		}
		if len(patterns) == 0 {
			return
		}
		c, _, ok := r.next()
		if r.starved {
			found.open = found.open || slices.ContainsFunc(patterns, func(p pattern) bool { return p.begins(start) })
		}
		if !ok {
			return
		}
		patterns = narrow(patterns, depth, fold(c))
	}
}

func (f *finding) compare(p *pattern, r reader) (met dialect) {
	f.end = max(f.end, p.match(&r))
	f.open = f.open || r.starved
	return r.met
}

// begins reports whether the text agrees with the pattern until it runs out.
func (p *pattern) begins(r reader) bool {
	p.match(&r)
	return r.starved
}

// narrow keeps the patterns whose key has c at depth. All agree on the bytes before that.
func narrow(patterns []pattern, depth int, c byte) []pattern {
	if patterns[0].key[depth] == c && patterns[len(patterns)-1].key[depth] == c {
		return patterns
	}
	patterns = patterns[sort.Search(len(patterns), func(i int) bool { return patterns[i].key[depth] >= c }):]
	return patterns[:sort.Search(len(patterns), func(i int) bool { return patterns[i].key[depth] > c })]
}
