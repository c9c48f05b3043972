package redact

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// A gap is the white space before a byte.
type gap uint8

const (
	noGap gap = iota
	space
	lineBreak // with any padding and indentation around it
)

// maxGap bounds how far apart two bytes of a secret can be, and so what a stream holds back.
const maxGap = 8 << 10

func gapOf(c byte) gap {
	switch c {
	case ' ', '\t':
		return space
	case '\n', '\r':
		return lineBreak
	}
	return noGap
}

func isSpace(r rune) bool { return r < utf8.RuneSelf && gapOf(byte(r)) != noGap }

// A dialect is a set of escapes to undo. Whether "%41" means three bytes or one cannot be known,
// so a text is read once in each dialect that makes a difference to it.
type dialect uint8

const (
	backslashes dialect = 1 << iota
	percents
	pluses

	allEscapes = backslashes | percents | pluses
)

func escapeOf(c byte) dialect {
	switch c {
	case '\\':
		return backslashes
	case '%':
		return percents
	case '+':
		return pluses
	}
	return 0
}

// A reader yields the bytes that a text stands for in one dialect, passing over terminal escape sequences.
type reader struct {
	text    string
	pos     int
	dialect dialect
	pending uint32 // the remaining UTF-8 bytes of a \u escape, next one lowest

	met     dialect // the escapes that it came across, undone or not
	starved bool    // it wanted more text than there is
}

func (r *reader) seek(pos int) { r.pos, r.pending = pos, 0 }

// next returns the next byte that is not white space, and the gap before it.
func (r *reader) next() (c byte, before gap, ok bool) {
	if r.pos < len(r.text) && r.pending == 0 {
		if c := r.text[r.pos]; steps[c].ordinary() {
			r.pos++
			return c, noGap, true
		}
	}
	for limit := r.pos + maxGap; r.pos <= limit; {
		if c, ok = r.decoded(); !ok || gapOf(c) == noGap {
			return c, before, ok
		}
		before = max(before, gapOf(c))
	}
	return 0, before, false
}

func (r *reader) decoded() (byte, bool) {
	if r.pending != 0 {
		c := byte(r.pending)
		r.pending >>= 8
		return c, true
	}
	c, ok := r.raw()
	escape := escapeOf(c)
	r.met |= escape
	if escape&r.dialect == 0 {
		return c, ok
	}
	after := r.pos
	if meant, ok := r.unescape(escape); ok {
		return meant, true
	}
	r.pos = after
	return c, true
}

func (r *reader) raw() (byte, bool) {
	for limit := r.pos + maxGap; r.pos <= limit; {
		if r.pos == len(r.text) {
			r.starved = true
			break
		}
		if c := r.text[r.pos]; c != esc {
			r.pos++
			return c, true
		}
		n, _ := sequence(r.text[r.pos:])
		r.pos += n
	}
	return 0, false
}

// unwrapped returns the next byte of an escape, which a line break may interrupt, or 0.
func (r *reader) unwrapped() byte {
	before := noGap
	for limit := r.pos + maxGap; r.pos <= limit; {
		c, _ := r.raw()
		if gapOf(c) != noGap {
			before = max(before, gapOf(c))
			continue
		}
		if before != space {
			return c
		}
		break
	}
	return 0
}

func (r *reader) unescape(escape dialect) (byte, bool) {
	const letters, meanings = `"'\/bfnrt`, "\"'\\/\b\f\n\r\t"
	if escape == pluses {
		return ' ', true
	}
	if escape == backslashes {
		letter := r.unwrapped()
		if i := strings.IndexByte(letters, letter); i >= 0 {
			return meanings[i], true
		}
		if letter == 'u' {
			return r.character()
		}
		if letter != 'x' {
			return 0, false
		}
	}
	value, ok := r.hex(2)
	return byte(value), ok
}

// character reads the digits of a \u escape, and a second escape if the two form a surrogate pair.
func (r *reader) character() (byte, bool) {
	char, ok := r.hex(4)
	if ok && utf16.IsSurrogate(char) {
		if r.unwrapped() != '\\' || r.unwrapped() != 'u' {
			return 0, false
		}
		var low rune
		low, ok = r.hex(4)
		char = utf16.DecodeRune(char, low)
	}
	if !ok {
		return 0, false
	}
	var b [utf8.UTFMax]byte
	utf8.EncodeRune(b[:], char)
	r.pending = uint32(b[1]) | uint32(b[2])<<8 | uint32(b[3])<<16
	return b[0], true
}

func (r *reader) hex(digits int) (value rune, ok bool) {
	for range digits {
		digit := strings.IndexByte("0123456789abcdef", eitherCase.normal(r.unwrapped()))
		if digit < 0 {
			return 0, false
		}
		value = value<<4 | rune(digit)
	}
	return value, true
}
