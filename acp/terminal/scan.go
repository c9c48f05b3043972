package terminal

import (
	"bytes"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

const (
	maxSequence = 256
	// maxDigits keeps a parameter from overflowing.
	maxDigits = 5
	// maxKept is the longest title, status or other string that is acted on.
	maxKept = 8 << 10
	// maxString is where a string is taken to have lost its end.
	maxString = 1 << 20
)

type scanState int

const (
	inText scanState = iota
	inEscape
	inCSI
	inString
)

// A scanner holds what has come of an unfinished character, sequence or string. The emulator
// is given only whole sequences, and no strings: it ends one at the byte 0x9C, even inside "✳".
type scanner struct {
	state   scanState
	pending []byte
	length  int // of the string or the number so far
}

// write draws output, which may be cut anywhere.
func (s *screen) write(output []byte) {
	for i, b := range output {
		switch sc := &s.scanner; {
		case sc.state == inString:
			s.scanString(b)
		case b < ' ' || b == ansi.DEL:
			s.control(output[i : i+1])
		case sc.state != inText:
			s.scanSequence(b)
		case b < utf8.RuneSelf && len(sc.pending) == 0:
			s.print(rune(b))
		default:
			s.scanCharacter(b)
		}
	}
}

func (sc *scanner) enter(state scanState) {
	sc.state, sc.pending, sc.length = state, sc.pending[:0], 0
	if state == inEscape {
		sc.pending = append(sc.pending, ansi.ESC)
	}
}

func (s *screen) control(code []byte) {
	switch code[0] {
	case ansi.ESC:
		s.scanner.enter(inEscape)
	case ansi.CAN, ansi.SUB:
		s.scanner.enter(inText)
	case ansi.LF, ansi.VT, ansi.FF:
		s.index()
	case ansi.SO:
		s.printer.shift = 1
	case ansi.SI:
		s.printer.shift = 0
	case ansi.CR:
		if p := s.page(); p.ScrollRegion() == p.Bounds() {
			p.cursor.X, *s.wrapPending = 0, false
		} else {
			s.emulate(code)
		}
	case ansi.BS, ansi.HT:
		s.emulate(code)
	}
}

func (s *screen) scanCharacter(b byte) {
	sc := &s.scanner
	sc.pending = append(sc.pending, b)
	for utf8.FullRune(sc.pending) {
		r, size := utf8.DecodeRune(sc.pending)
		sc.pending = append(sc.pending[:0], sc.pending[size:]...)
		s.print(r)
	}
}

func (s *screen) scanSequence(b byte) {
	sc := &s.scanner
	if b < '0' || b > '9' {
		sc.length = 0
	} else if sc.length++; sc.length > maxDigits {
		return
	}
	if len(sc.pending) <= maxSequence {
		sc.pending = append(sc.pending, b)
	}
	switch second := len(sc.pending) == 2; {
	case b >= utf8.RuneSelf:
		sc.enter(inText)
		s.scanCharacter(b)
	case second && b == '[':
		sc.state = inCSI
	case second && bytes.IndexByte([]byte("]P_^Xk"), b) >= 0:
		sc.state = inString
	case b >= '@' || sc.state == inEscape && b >= '0':
		if len(sc.pending) <= maxSequence {
			s.emulate(sc.pending)
		}
		sc.enter(inText)
	}
}

func (s *screen) scanString(b byte) {
	sc := &s.scanner
	switch sc.length++; {
	case b == ansi.BEL || b == ansi.ESC:
		if command, ok := bytes.CutPrefix(sc.pending, []byte("\x1b]")); ok {
			s.command(string(command))
		}
		sc.enter(inText)
		if b == ansi.ESC {
			sc.enter(inEscape)
		}
	case b == ansi.CAN || b == ansi.SUB || sc.length > maxString:
		sc.enter(inText)
	case sc.length <= maxKept:
		sc.pending = append(sc.pending, b)
	}
}
