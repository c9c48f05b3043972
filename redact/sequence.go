package redact

import "strings"

const (
	esc         = 0x1b
	del         = 0x7f
	lastControl = 0x9f

	// maxSequence bounds what one escape sequence can swallow. Past it, the rest counts as text.
	maxSequence = 4096
)

// sequence returns the length of the escape sequence that starts s, or 0 if there is none.
// It is not complete if s ends inside it. A malformed sequence ends before the byte that breaks it.
func sequence(s string) (n int, complete bool) {
	const introducer = 2 // bytes, in either spelling
	switch {
	case strings.HasPrefix(s, "\x1b["), strings.HasPrefix(s, "\u009b"):
		return untilFinal(s, introducer, '@')
	case s[0] != esc:
		return 0, true
	case len(s) > 1 && strings.IndexByte("]PX^_", s[1]) >= 0: // OSC, DCS, SOS, PM, APC
		return untilTerminator(s, introducer)
	}
	return untilFinal(s, 1, '0')
}

// untilFinal passes over parameters, which are the printable bytes below firstFinal, and one final byte.
func untilFinal(s string, start int, firstFinal byte) (n int, complete bool) {
	for i := start; i < maxSequence; i++ {
		switch {
		case i == len(s):
			return i, false
		case s[i] < ' ' || s[i] >= del:
			return i, true
		case s[i] >= firstFinal:
			return i + 1, true
		}
	}
	return start, true
}

// untilTerminator passes over a string sequence. ESC \ is left to be removed as a sequence of its own.
// The end of a line ends it too, so that a missing terminator costs one line at most.
func untilTerminator(s string, start int) (n int, complete bool) {
	const bel, can, sub = 0x07, 0x18, 0x1a
	for i := start; i < maxSequence; i++ {
		if i == len(s) {
			return i, false
		}
		switch c := s[i]; {
		case c == bel:
			return i + 1, true
		case c == esc, c == can, c == sub, c == '\n':
			return i, true
		case c == 0x9c && s[i-1] == 0xc2: // U+009C, and not the same byte inside another character
			return i + 1, true
		}
	}
	return start, true
}
