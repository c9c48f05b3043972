// Package grams is the search index's one structure: a Bloom filter of the short runs of
// characters in a stretch of text. It says quickly where a word cannot be; the text says the rest.
//
// SQLite's own trigram index finds nothing shorter than three characters, cannot be added to as a
// message grows, and keeps the text's trigrams in the clear.
package grams

import (
	"encoding/binary"
	"math/bits"
	"unicode"
	"unicode/utf8"
)

const (
	// Size lets a filter and its row fill one page of the database. Stored filters depend on it, and on every hash here.
	Size  = slots * 8
	slots = 496

	// probed is how many characters at the end of a word are looked for.
	probed = 48
	// Overlap is how much of what came before must be added again with more of a text, for a word across the join to be found.
	Overlap = probed * utf8.UTFMax
)

// Filter is the grams of some text. The zero value is empty.
type Filter struct {
	slots [slots]uint64
	set   int
	// recent holds windows that are in already. Most text repeats itself, so most are.
	recent [1 << 10]uint64
}

// Load takes a filter from [Filter.Bytes].
func (f *Filter) Load(stored []byte) {
	*f = Filter{}
	for i := range min(slots, len(stored)/8) {
		f.slots[i] = binary.LittleEndian.Uint64(stored[8*i:])
		f.set += bits.OnesCount64(f.slots[i])
	}
}

// Bytes is the filter as it is stored.
func (f *Filter) Bytes() []byte {
	stored := make([]byte, 0, Size)
	for _, slot := range &f.slots {
		stored = binary.LittleEndian.AppendUint64(stored, slot)
	}
	return stored
}

// Full reports whether more text would make the filter admit too much.
func (f *Filter) Full() bool { return f.set > Size*8*45/100 }

// Add puts in a text's grams, whatever their case.
func (f *Filter) Add(text string) {
	var window uint64
	for _, r := range text {
		if window = slide(window, r); byte(window) == 0 {
			window = 0
			continue
		}
		seen := &f.recent[window*golden>>54]
		if *seen == window {
			continue
		}
		*seen = window
		for _, shape := range &shapes {
			if slot, mask := shape.place(window); mask != 0 {
				f.set += bits.OnesCount64(mask &^ f.slots[slot])
				f.slots[slot] |= mask
			}
		}
	}
}

const kept = 1<<48 - 1

// slide gives the last six bytes of a word once r has joined it, in lower case. White space is a zero byte.
func slide(window uint64, r rune) uint64 {
	if r >= utf8.RuneSelf {
		return slideWide(window, r)
	}
	return (window<<8 | uint64(folded[r&0x7f])) & kept
}

var folded = func() (table [utf8.RuneSelf]byte) {
	for r := '!'; r < utf8.RuneSelf; r++ {
		table[r] = byte(unicode.ToLower(r))
	}
	return table
}()

func slideWide(window uint64, r rune) uint64 {
	var encoded [utf8.UTFMax]byte
	for _, b := range utf8.AppendRune(encoded[:0], unicode.ToLower(r)) {
		window = window<<8 | uint64(b)
	}
	return window & kept
}

// A shape is a length of gram, and how many bits one sets: more where a whole query may be that gram alone.
type shape struct {
	bytes, bits uint
	// wide keeps it to text outside ASCII, where six bytes may be just two characters.
	wide bool
}

var shapes = [...]shape{{1, 6, false}, {2, 5, false}, {3, 4, false}, {5, 2, false}, {6, 4, true}}

const golden = 0x9e3779b97f4a7c15

// place gives the bits for the gram at the end of a window, or none where the word is too short to have one.
func (s shape) place(window uint64) (slot, mask uint64) {
	gram := window & (1<<(8*s.bytes) - 1)
	if gram>>(8*s.bytes-8) == 0 || s.wide && gram&0x808080808080 == 0 {
		return 0, 0
	}
	hash := gram * golden
	hash = (hash ^ hash>>32) * golden
	slot = (hash >> 48) * slots >> 16
	for i := range s.bits {
		mask |= 1 << (hash >> (42 - 6*i) & 63)
	}
	return slot, mask
}

// MostWords is how many words one [Probe] looks for.
const MostWords = 32

// Probe is what some words need of a filter, in a form that can pass through SQL.
type Probe []byte

// Each need is a word's number, where a slot is, and the bits.
const needSize = 1 + 2 + 8

// NewProbe looks for at most [MostWords] words, which hold no white space.
func NewProbe(words []string) (probe Probe) {
	for n, word := range words {
		var window uint64
		runes := []rune(word)
		for _, r := range runes[max(len(runes)-probed, 0):] {
			if window = slide(window, r); byte(window) == 0 {
				window = 0
			}
			for _, shape := range &shapes {
				if slot, mask := shape.place(window); mask != 0 {
					probe = binary.LittleEndian.AppendUint16(append(probe, byte(n)), uint16(8*slot))
					probe = binary.LittleEndian.AppendUint64(probe, mask)
				}
			}
		}
	}
	return probe
}

// Lacking has a bit set for each word that is not in a stored filter's text.
func (p Probe) Lacking(stored []byte) (words uint32) {
	if len(stored) != Size {
		return 0
	}
	for ; len(p) >= needSize; p = p[needSize:] {
		if word := uint32(1) << p[0]; words&word == 0 {
			slot := binary.LittleEndian.Uint64(stored[binary.LittleEndian.Uint16(p[1:]):])
			if binary.LittleEndian.Uint64(p[3:])&^slot != 0 {
				words |= word
			}
		}
	}
	return words
}
