package terminal

import (
	"io"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

// A screen is the emulator, with its faults mended. It is for one goroutine at a time.
type screen struct {
	*vt.Emulator
	pages       [2]*page
	wrapPending *bool
	reply       func(string)
	scanner     scanner
	printer     printer

	modes           map[ansi.Mode]bool // those that are known
	modifyOtherKeys int
	title           string
	statuses        []string
	statusCount     int
	// mishaps counts the emulator's panics.
	mishaps int
}

func newScreen(cols, rows int, reply func(string)) *screen {
	s := &screen{Emulator: vt.NewEmulator(cols, rows), reply: reply}
	// Its own replies would block until they were read, so they go nowhere and we give ours.
	s.InputPipe().(io.Closer).Close()
	s.pages, s.wrapPending = openUp(s.Emulator)
	s.resetModes()
	s.followModes()
	s.followCharsets()
	s.answerQueries()
	s.mendEditing()
	s.mendCursor()
	return s
}

func (s *screen) page() *page {
	if s.IsAltScreen() {
		return s.pages[1]
	}
	return s.pages[0]
}

// emulate hands over one whole control sequence.
func (s *screen) emulate(sequence []byte) {
	// Of what a log is full of, only an erasure in colour puts anything in a cell.
	if final := sequence[len(sequence)-1]; final != 'm' && (final != 'K' || s.page().cursor.Pen.Bg != nil) {
		defer s.disturb()
	}
	defer func() {
		if recover() != nil {
			s.mishaps++
			_, _ = s.Write([]byte{ansi.CAN}) // its parser was left in mid-sequence
		}
	}()
	_, _ = s.Write(sequence) // fails only after Close, which is never called
}

// on takes over a control sequence from the emulator.
func (s *screen) on(prefix, intermediate, final byte, handle func(first, second int)) {
	s.RegisterCsiHandler(ansi.Command(prefix, intermediate, final), func(params ansi.Params) bool {
		first, _, _ := params.Param(0, 0)
		second, _, _ := params.Param(1, 0)
		handle(first, second)
		return true
	})
}

// clamp keeps a parameter between 1 and limit, before any handler that is there already sees it.
func (s *screen) clamp(final byte, index int, limit func() int) {
	s.RegisterCsiHandler(int(final), func(params ansi.Params) (handled bool) {
		if n, _, _ := params.Param(index, 1); n > limit() {
			params[index] = ansi.Param(limit())
		} else if n < 1 && index == 0 {
			params[index] = 1
		}
		return false
	})
}

func (s *screen) mendEditing() {
	s.on(0, 0, 'S', func(n, _ int) { s.page().scrollUp(max(n, 1)) })
	s.on(0, 0, 'J', func(part, _ int) { s.eraseDisplay(part) })
	s.on(0, 0, 'P', func(n, _ int) { s.deleteCells(max(n, 1)) })
	s.on(0, 0, 'b', func(n, _ int) { s.repeat(max(n, 1)) })
	s.RegisterEscHandler('D', func() bool { s.index(); return true })
	s.RegisterEscHandler('E', func() bool { s.index(); s.page().cursor.X = 0; return true })
	for _, final := range []byte("@CDIXZ") {
		s.clamp(final, 0, s.Width)
	}
	for _, final := range []byte("ABEFLMT") {
		s.clamp(final, 0, s.Height)
	}
	// Margins beyond the screen, as just after a shrink, make the emulator panic.
	s.clamp('r', 1, s.Height)
	s.clamp('s', 1, s.Width)
}

func (s *screen) mendCursor() {
	restore := func() bool {
		p := s.page()
		p.RestoreCursor()
		p.confineCursor()
		*s.wrapPending = false
		return true
	}
	s.RegisterEscHandler('8', restore)
	s.on(0, 0, 'u', func(_, _ int) { restore() })
}

// confineCursor is for a position that was saved on a larger screen.
func (p *page) confineCursor() {
	p.cursor.X, p.cursor.Y = min(p.cursor.X, p.Width()-1), min(p.cursor.Y, p.Height()-1)
}

// index moves down a row, scrolling at the foot of the scroll region.
func (s *screen) index() {
	p := s.page()
	*s.wrapPending = false
	if p.cursor.Y == p.ScrollRegion().Max.Y-1 {
		p.scrollUp(1)
	} else if p.cursor.Y < p.Height()-1 {
		p.cursor.Y++
	}
}

func (s *screen) eraseDisplay(part int) {
	const below, above, all, scrollback = 0, 1, 2, 3
	p := s.page()
	x, y := p.CursorPosition()
	var lines []uv.Line
	switch part {
	case below:
		p.blank(p.grid.Lines[y][x:])
		lines = p.grid.Lines[y+1:]
	case above:
		p.blank(p.grid.Lines[y][:x+1])
		lines = p.grid.Lines[:y]
	case all:
		for _, line := range p.used() {
			p.history.push(rowOf(line))
		}
		lines = p.grid.Lines
	case scrollback:
		p.history.clear()
	}
	for _, line := range lines {
		p.blank(line)
	}
}

// deleteCells closes up the line. The emulator would wipe each wide character that it moved.
func (s *screen) deleteCells(n int) {
	p := s.page()
	if right := p.ScrollRegion().Max.X; p.cursor.X < right {
		cells := p.grid.Lines[p.cursor.Y][p.cursor.X:right]
		cells[len(cells)-1].Link = uv.Link{}
		p.wrote(p.cursor.Y, right)
		p.blank(cells[copy(cells, cells[min(n, len(cells)):]):])
	}
	*s.wrapPending = false
}
