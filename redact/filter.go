package redact

import "iter"

// gramSize is how many bytes of a key the filter knows. They fill a uint32.
const gramSize = 4

// A filter is a Bloom filter of the grams with which keys start. It fits the processor's first cache.
type filter [1 << 12]uint64

func slot(gram uint32) (word, bits uint64) {
	hash := uint64(gram) * 0x9e3779b97f4a7c15
	return hash >> 52, 1<<(hash>>46&63) | 1<<(hash>>40&63)
}

func (f *filter) has(gram uint32) bool {
	word, bits := slot(gram)
	return f[word]&bits == bits
}

func (f *filter) add(key string) {
	if len(key) < gramSize {
		// A secret that is nearly all white space has no gram, so every place has to be tried.
		for i := range f {
			f[i] = ^uint64(0)
		}
		return
	}
	var gram uint32
	for i := range gramSize {
		gram = gram<<8 | uint32(key[i])
	}
	word, bits := slot(gram)
	f[word] |= bits
}

// admits reports whether a key may start exactly where r stands.
func (f *filter) admits(r *reader) bool {
	var gram uint32
	for i := range gramSize {
		c, gap, ok := r.next()
		if i == 0 && gap != noGap {
			return false
		}
		if !ok {
			return true
		}
		gram = gram<<8 | uint32(steps[c].folded)
	}
	return f.has(gram) || r.starved
}

// A step says how a byte of text changes the gram. White space leaves it alone, without a branch.
type step struct {
	scale   uint16
	folded  byte
	escapes bool // the bytes around it may stand for others
}

func (s step) ordinary() bool { return s.scale > 1 && !s.escapes }

var steps = func() (steps [256]step) {
	for i := range steps {
		c := byte(i)
		steps[i] = step{scale: 1}
		if gapOf(c) == noGap {
			steps[i] = step{scale: 1 << 8, folded: fold(c), escapes: c == esc || escapeOf(c) != 0}
		}
	}
	return steps
}()

// skim returns the first position from pos on that holds an escape or ends a known gram.
func (f *filter) skim(text string, pos int, gram uint32) (int, uint32) {
	for ; pos < len(text); pos++ {
		step := steps[text[pos]]
		gram = gram*uint32(step.scale) | uint32(step.folded)
		if step.escapes || f.has(gram) && step.scale > 1 {
			break
		}
	}
	return pos, gram
}

// candidates yields, in order, every position where a pattern may start: the bytes of each known
// gram, and those too close to an escape or to the end for their gram to tell.
func (x *index) candidates(text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		var gram uint32
		for pos := 0; pos <= len(text); pos++ {
			tried := pos
			pos, gram = x.filter.skim(text, pos, gram)
			for start := gramStart(text, tried, pos); start <= pos && start < len(text); start++ {
				if c := text[start]; c != esc && gapOf(c) == noGap && !yield(start) {
					return
				}
			}
		}
	}
}

// gramStart returns where the gram that ends at pos starts, or floor if that is later.
func gramStart(text string, floor, pos int) int {
	for missing := gramSize - 1; missing > 0 && pos > floor; {
		pos--
		if gapOf(text[pos]) == noGap {
			missing--
		}
	}
	return pos
}
