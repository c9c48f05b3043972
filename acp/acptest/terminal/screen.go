package terminal

import (
	"bytes"
	"io"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

// A screen is the emulator, with its traps covered.
type screen struct {
	*vt.Emulator
	modes *modes

	previous byte
	inOSC    bool
}

func newScreen(cols, rows int, program io.Writer) *screen {
	s := &screen{Emulator: vt.NewEmulator(cols, rows)}
	s.SetScrollbackSize(1)
	s.modes = watchModes(s.Emulator)
	// Margins beyond the screen, as just after a shrink, make the emulator panic.
	s.RegisterCsiHandler('r', clampMargin(s.Height))
	s.RegisterCsiHandler('s', clampMargin(s.Width))
	go s.answer(program)
	return s
}

func clampMargin(limit func() int) vt.CsiHandler {
	return func(params ansi.Params) (handled bool) {
		if far, _, _ := params.Param(1, 0); far > limit() {
			params[1] = ansi.Param(limit())
		}
		return false
	}
}

// answer passes on the replies to the program's queries. The emulator blocks
// until a reply is taken, so they queue, and are dropped if the program has left
// a great many unread.
func (s *screen) answer(program io.Writer) {
	queue := make(chan []byte, 1024)
	defer close(queue)
	go func() {
		for reply := range queue {
			_, _ = program.Write(reply) // it may have gone without waiting
		}
	}()
	buf := make([]byte, 1024)
	for {
		n, err := s.Read(buf)
		if err != nil {
			return
		}
		select {
		case queue <- bytes.Clone(buf[:n]):
		default:
		}
	}
}

// write draws output, and may alter it. The emulator would end an OSC string at
// the byte 0x9C even inside a character, and print the rest of a title like "✳ x".
func (s *screen) write(output []byte) {
	for i, b := range output {
		switch {
		case b == ']' && s.previous == ansi.ESC:
			s.inOSC = true
		case b == ansi.BEL, b == ansi.ESC:
			s.inOSC = false
		case b == ansi.ST && s.inOSC:
			output[i] = '?'
		}
		s.previous = b
	}
	_, _ = s.Write(output) // fails only after Close, which is never called
}

// close ends answer. The emulator's own Close races with its Read.
func (s *screen) close() { s.InputPipe().(io.Closer).Close() }
