package terminal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"battlelab/acp/process"
)

// The reasons why input is refused.
var (
	ErrExited    = errors.New("the program in the terminal has ended")
	ErrMultiline = errors.New("this program would run each pasted line as a command; paste one line at a time")
	ErrLongLine  = fmt.Errorf("this program takes at most %d bytes in a line now; paste less, or use a file", process.LongestLine)
	ErrBacklog   = fmt.Errorf("at most %d MB can wait for the program to read it; paste less, or use a file", maxBacklog>>20)
)

// An input is something that the user did, as the program is to get it.
type input struct {
	bytes string
	typed bool // a key or a paste
	key   uv.Key
}

// Key sends a key press.
func (t *Terminal) Key(key uv.Key) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.send(input{bytes: t.screen.keyboard().encode(key), typed: true, key: key})
}

// Mouse sends an event, whose place is counted from the screen's corner, and reports whether the program has a use for it.
func (t *Terminal) Mouse(event uv.MouseEvent) (taken bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	bytes := t.screen.encodeMouse(event)
	t.send(input{bytes: bytes})
	return bytes != "" && !t.ended()
}

// Focus tells a program that has asked whether it has the keyboard.
func (t *Terminal) Focus(focused bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.blurred = !focused && t.screen.modes[ansi.ModeFocusEvent]
	switch {
	case !t.screen.modes[ansi.ModeFocusEvent]:
	case focused:
		t.send(input{bytes: ansi.Focus})
	default:
		t.send(input{bytes: ansi.Blur})
	}
}

// Paste sends text without its control characters, bracketed if the program has asked for that.
// A program that has not asked gets no line break, which it would take for Enter.
func (t *Terminal) Paste(text string) error {
	if t.outbox.backlog()+len(text) > maxBacklog {
		return ErrBacklog
	}
	text = pasteable(text)
	t.mu.Lock()
	defer t.mu.Unlock()
	bracketed := t.screen.modes[ansi.ModeBracketedPaste]
	if !bracketed {
		text = strings.TrimRight(text, "\r")
	}
	switch {
	case t.ended():
		return ErrExited
	case !bracketed && strings.Contains(text, "\r"):
		return ErrMultiline
	case len(text) > process.LongestLine && !t.pty.Raw():
		return ErrLongLine
	case bracketed:
		text = ansi.BracketedPasteStart + text + ansi.BracketedPasteEnd
	}
	t.send(input{bytes: text, typed: true})
	return nil
}

// pasteable ends lines with CR, as terminals do, and drops what could end a paste or act as a key.
func pasteable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\r':
			return '\r'
		case r != '\t' && unicode.IsControl(r):
			return -1
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

func (t *Terminal) send(in input) {
	switch {
	case in.bytes == "" || t.ended():
	case t.holding:
		t.held = append(t.held, in)
	default:
		t.outbox.post(&parcel{ctx: context.Background(), bytes: in.bytes})
		if in.typed {
			t.inputs++
			t.lastInput = in.key
			t.announce()
		}
	}
}

func (t *Terminal) ended() bool {
	select {
	case <-t.exited:
		return true
	default:
		return false
	}
}

// Exclusive gives the keyboard to one caller at a time. What the user does meanwhile follows afterwards,
// in order, and only then counts in [Snapshot.Inputs].
//
// A write returns once the program's terminal has taken all of it, or fails when ctx ends.
// The rest is then dropped, and a bracketed paste that was cut short is closed.
func (t *Terminal) Exclusive(ctx context.Context, use func(w io.Writer) error) error {
	select {
	case t.turn <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	defer func() { <-t.turn }()
	if err := ctx.Err(); err != nil {
		return err
	}
	if t.ended() {
		return ErrExited
	}
	t.hold(true)
	defer t.hold(false)
	return use(writer{ctx, t.outbox})
}

func (t *Terminal) hold(holding bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	held := t.held
	t.holding, t.held = holding, nil
	for _, in := range held {
		t.send(in)
	}
}
