package redact

import (
	"encoding/base64"
	"encoding/hex"
	"iter"
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	minFragment = 6  // bytes, which is the size of a gram
	maxTries    = 64 // places for one gram, since a file may repeat it without end
	maxGutter   = 32 // bytes
)

// FindFragments gives the places where s shows enough of a secret to give some of it away, as a screen does that cuts,
// scrolls or wraps one. That is 8 characters in a row, 12 of plain words, hex or base64, or two thirds of a short secret.
// What ordinary text has too, such as a vendor's prefix or a URL's host, does not count. The places are in order, and
// none spans lines.
func (r *Redactor) FindFragments(s string) [][2]int {
	r.mu.Lock()
	if r.fragments == nil {
		r.fragments = indexFragments(r.known)
	}
	x := r.fragments
	r.mu.Unlock()
	return x.find(s)
}

// A spelling is a secret, as it is or encoded, folded and without white space.
type spelling struct {
	text   []byte
	worth  []byte
	enough int
}

// A fragmentIndex is a hash table of every gram that gives something away. It never changes once built.
type fragmentIndex struct {
	spellings []spelling
	buckets   []int32 // the first of a chain in grams, or 0
	grams     []gramPlace
	shift     int
}

type gramPlace struct{ spelling, last, next int32 }

func indexFragments(secrets map[string]bool) *fragmentIndex {
	x := &fragmentIndex{}
	for secret := range secrets {
		if secret = strings.TrimFunc(secret, isSpace); utf8.RuneCountInString(secret) >= minSecret {
			x.spellings = appendSpellings(x.spellings, secret)
		}
	}
	size := 0
	for _, s := range x.spellings {
		size += len(s.text)
	}
	width := max(bits.Len(uint(size))+1, 14)
	x.buckets, x.grams, x.shift = make([]int32, 1<<width), make([]gramPlace, 1, size+1), 64-width
	for n, s := range x.spellings {
		var gram uint64
		for i, c := range s.text {
			if gram = gram<<8 | uint64(c); i+1 >= minFragment && sum(s.worth[i+1-minFragment:i+1]) > 0 {
				bucket := x.bucket(gram)
				x.grams = append(x.grams, gramPlace{spelling: int32(n), last: int32(i), next: *bucket})
				*bucket = int32(len(x.grams) - 1)
			}
		}
	}
	return x
}

// bucket goes by the last bytes of gram.
func (x *fragmentIndex) bucket(gram uint64) *int32 {
	return &x.buckets[(gram<<(64-8*minFragment)>>(64-8*minFragment))*0x9e3779b97f4a7c15>>x.shift]
}

func appendSpellings(spellings []spelling, secret string) []spelling {
	worth := worthOf(secret)
	var plain spelling
	stretch, best := 0, 0 // between common parts, as a URL's password is
	for i, w := range worth {
		if gapOf(secret[i]) != noGap {
			continue
		}
		plain.text, plain.worth = append(plain.text, fold(secret[i])), append(plain.worth, w)
		if stretch += int(w); w == 0 && utf8.RuneStart(secret[i]) {
			stretch = 0
		}
		best = max(best, stretch)
	}
	plain.enough = min(telling, (2*best+2)/3)
	spellings = append(spellings, plain)
	if len(secret) > maxTyped {
		return spellings
	}
	encoded := func(digits string, worth []byte) {
		s := spelling{text: []byte(digits), worth: make([]byte, len(digits)), enough: telling}
		for i, c := range s.text {
			s.text[i], s.worth[i] = fold(c), min(worth[i*len(worth)/len(digits)], ofWord)
		}
		spellings = append(spellings, s)
	}
	encoded(hex.EncodeToString([]byte(secret)), worth)
	for offset := range 3 {
		encoded(base64.RawStdEncoding.EncodeToString([]byte(secret[offset:])), worth[offset:])
	}
	return spellings
}

func (x *fragmentIndex) find(text string) (places [][2]int) {
	if len(x.spellings) == 0 {
		return nil
	}
	var gram uint64
	covered := 0
	for pos := range len(text) {
		step := steps[text[pos]]
		if step.scale == 1 {
			continue
		}
		gram = gram<<8 | uint64(step.folded)
		if pos < covered {
			continue
		}
		for g, tries := *x.bucket(gram), 0; g != 0 && tries < maxTries; g, tries = x.grams[g].next, tries+1 {
			s := &x.spellings[x.grams[g].spelling]
			if start, end, from, to := s.around(text, pos, int(x.grams[g].last)); end > covered &&
				to-from >= minFragment && sum(s.worth[from:to]) >= s.enough {
				places, covered = s.appendLines(places, text, start, end, from), end
			}
		}
	}
	return merged(places)
}

// around gives the longest text[start:end] that is s.text[from:to], white space aside, with text[pos] as s.text[at].
func (s *spelling) around(text string, pos, at int) (start, end, from, to int) {
	start, end, from, to = pos, pos, at, at
	for i := pos; i < len(text) && to < len(s.text); i++ {
		if gapOf(text[i]) == noGap {
			if fold(text[i]) != s.text[to] {
				break
			}
			end, to = i+1, to+1
		}
	}
	for i := pos - 1; i >= 0 && from > 0 && to > at; i-- {
		if gapOf(text[i]) == noGap {
			if fold(text[i]) != s.text[from-1] {
				break
			}
			start, from = i, from-1
		}
	}
	return start, end, from, to
}

// appendLines adds each line of a fragment, and the secret's start or end where only a gutter parts it from one.
func (s *spelling) appendLines(places [][2]int, text string, start, end, from int) [][2]int {
	for line := range strings.Lines(text[start:end]) {
		if shown := strings.TrimFunc(line, isSpace); shown != "" {
			first := start + strings.Index(line, shown)
			_, _, _, to := s.around(shown, 0, from)
			places = append(places, s.above(text, first, from), [2]int{first, first + len(shown)}, s.below(text, first+len(shown), to))
			from = to
		}
		start += len(line)
	}
	return places
}

// above gives the place of s.text[:from] at the end of the line before pos, or an empty one.
func (s *spelling) above(text string, pos, from int) [2]int {
	if from == 0 {
		return [2]int{}
	}
	for i := range acrossGutter(text, pos-1, -1) {
		if start, _, first, to := s.around(text[:i+1], i, from-1); first == 0 && to == from {
			return [2]int{max(start, strings.LastIndexByte(text[:i], '\n')+1), i + 1}
		}
	}
	return [2]int{}
}

// below gives the place of s.text[to:] at the start of the line after pos, or an empty one.
func (s *spelling) below(text string, pos, to int) [2]int {
	for i := range acrossGutter(text, pos, 1) {
		line, _, _ := strings.Cut(text[i:], "\n")
		if _, end, _, last := s.around(line, 0, to); last == len(s.text) {
			return [2]int{i, i + end}
		}
	}
	return [2]int{}
}

// acrossGutter yields the places in the neighbouring line that can be reached from pos without passing a letter.
func acrossGutter(text string, pos, direction int) iter.Seq[int] {
	return func(yield func(int) bool) {
		breaks := 0
		for i, passed := pos, 0; 0 <= i && i < len(text) && passed < maxGutter && breaks < 2; i += direction {
			switch c := text[i]; {
			case c == '\n':
				breaks++
			case gapOf(c) != noGap:
			case breaks == 1 && !yield(i), c < utf8.RuneSelf && unicode.IsLetter(rune(c)):
				return
			default:
				passed++
			}
		}
	}
}

// merged puts places in order, joins those that overlap and drops the empty ones.
func merged(places [][2]int) (joined [][2]int) {
	slices.SortFunc(places, func(a, b [2]int) int { return a[0] - b[0] })
	for _, p := range places {
		if n := len(joined) - 1; n >= 0 && p[0] <= joined[n][1] {
			joined[n][1] = max(joined[n][1], p[1])
		} else if p[0] < p[1] {
			joined = append(joined, p)
		}
	}
	return joined
}
