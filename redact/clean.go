package redact

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Clean returns s without escape sequences, control characters and bidirectional overrides.
// Tab and LF stay, CRLF becomes LF, and invalid UTF-8 becomes U+FFFD. Text after a lone CR replaces
// the line before it, as in a progress bar. Text that is already clean is returned without a copy.
func Clean(s string) string {
	return new(Stream).feed(nil, s, true).Text
}

// Reveal makes visible what [Clean] would remove, for text such as a command awaiting approval,
// where removing anything could hide what will happen.
func Reveal(s string) string {
	const controlPictures = '␀'
	n := printable(s)
	if n == len(s) {
		return s
	}
	var b strings.Builder
	for ; n < len(s); n = printable(s) {
		b.WriteString(s[:n])
		r, size := utf8.DecodeRuneInString(s[n:])
		switch {
		case r < ' ':
			b.WriteRune(controlPictures + r)
		case r == del:
			b.WriteRune('␡')
		case r == utf8.RuneError:
			fmt.Fprintf(&b, "<0x%02X>", s[n])
		default:
			fmt.Fprintf(&b, "<%U>", r)
		}
		s = s[n+size:]
	}
	return b.String() + s
}

// printable returns the length of the longest prefix of s that needs no cleaning.
func printable(s string) int {
	for i := 0; i < len(s); {
		c := s[i]
		if ' ' <= c && c < del || c == '\n' || c == '\t' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		if size == 1 || r <= lastControl || overridesDirection(r) {
			return i
		}
		i += size
	}
	return len(s)
}

func overridesDirection(r rune) bool {
	return '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
}

// A cleaner is the state that cleaning carries from one chunk to the next.
type cleaner struct {
	unfinished string // the start of an escape sequence or of a character
	midLine    bool
	returned   bool // a CR followed text on this line; what comes next decides what it meant
}

// clean cleans s as far as the first text that overwrites its line, and returns the rest from there.
// Unless s is the last chunk, an incomplete ending is kept in c.unfinished.
func (c *cleaner) clean(s string, last bool) (text, rest string) {
	var out joiner
	for s != "" {
		visible, n := token(s, last)
		switch {
		case n == 0:
			c.unfinished = s
			return out.String(), ""
		case s[0] == '\r':
			c.returned = c.midLine
		case visible == "":
		case c.returned && visible[0] != '\n':
			c.returned = false
			return out.String(), s
		default:
			out.add(visible)
			c.returned, c.midLine = false, visible[len(visible)-1] != '\n'
		}
		s = s[n:]
	}
	return out.String(), ""
}

// token reads the first n bytes of s and returns what shows of them. n is 0 if more text must decide.
func token(s string, last bool) (visible string, n int) {
	if n := printable(s); n > 0 {
		return s[:n], n
	}
	if n, complete := sequence(s); n > 0 {
		if !complete && !last {
			return "", 0
		}
		return "", n
	}
	if !last && !utf8.FullRuneInString(s) {
		return "", 0
	}
	r, size := utf8.DecodeRuneInString(s)
	if r == utf8.RuneError {
		return "\uFFFD", size
	}
	return "", size
}
