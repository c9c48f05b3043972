package harness

import (
	"context"
	"errors"
	"io"
	"regexp"

	"github.com/charmbracelet/x/ansi"

	"battlelab/acp/terminal"
)

// A caret is where the cursor stands in an empty prompt line, in a harness that parks it at the end of all that it drew
// when it loses the focus.
type caret struct {
	line   func() *regexp.Regexp
	column int
}

// restore puts a parked cursor back in the lowest prompt line, unless a dialog is drawn below that.
// A reply can look the same, so this is good enough for a badge and never for a send.
func (c caret) restore(s screen) screen {
	if y := s.last(c.line().MatchString); s.parked() && y >= 0 && !(screen{lines: s.lines[y:]}).shows("╰──") {
		s.x, s.y = c.column, y
	}
	return s
}

func (s screen) parked() bool {
	return s.last(func(line string) bool { return line != "" }) <= s.y
}

// parking follows whether the cursor is out of the prompt line merely for want of the focus.
type parking struct {
	parked bool
	inputs int
	// disproved is set when the cursor did not return with the focus, until it does.
	disproved bool
}

// update allows for the moment that a program takes to draw the cursor again.
func (p *parking) update(now terminal.Snapshot) bool {
	back := !screenOf(now).parked()
	p.parked = now.Blurred || p.parked && !back && now.Inputs == p.inputs
	p.inputs, p.disproved = now.Inputs, p.disproved && !back
	return p.parked && !p.disproved
}

// lendFocus gives the harness the focus for a send, so that its own cursor shows where keys would go.
func (c *Console) lendFocus(ctx context.Context, w io.Writer) (takeBack func(), err error) {
	if c.ui.caret == nil || !c.Snapshot().Blurred {
		return func() {}, nil
	}
	seemed := c.Look()
	if !seemed.takesText() {
		return func() {}, ErrNotIdle
	}
	takeBack = func() { _, _ = io.WriteString(w, ansi.Blur) } // it fails only if the program has ended
	if _, err := io.WriteString(w, ansi.Focus); err != nil {
		return takeBack, err
	}
	_, err = c.await(ctx, 5*stillTime, func(s Sight, _ terminal.Snapshot) bool {
		return s.State == ConsoleWorking || s.State == seemed.State
	})
	if errors.Is(err, errNoSign) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.parking.disproved = true
		return takeBack, ErrNotIdle
	}
	return takeBack, err
}
