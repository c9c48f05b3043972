package terminal

import (
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
)

// Type sends text as it is, as fast typing does.
func (term *Terminal) Type(text string) {
	term.t.Helper()
	_ = term.pty.SetWriteDeadline(time.Now().Add(term.Timeout)) // not every system's terminals have deadlines
	defer func() { _ = term.pty.SetWriteDeadline(time.Time{}) }()
	if _, err := term.pty.WriteString(text); err != nil {
		term.fail("typing %.40q: %v", text, err)
	}
}

// Press sends keys by name: "a", "enter", "esc", "shift+tab", "ctrl+t", "alt+left".
func (term *Terminal) Press(keys ...string) {
	term.t.Helper()
	for _, name := range keys {
		term.mu.Lock()
		board := keyboard{kitty: *term.screen.modes.kitty() != 0, applicationCursor: term.screen.modes.dec[ansi.ModeCursorKeys]}
		term.mu.Unlock()
		bytes, err := board.encode(name)
		if err != nil {
			term.fail("%v", err)
		}
		term.Type(bytes)
	}
}

// Paste sends text as a paste, bracketed if the program has asked for that.
func (term *Terminal) Paste(text string) {
	term.t.Helper()
	if term.isSet(ansi.ModeBracketedPaste) {
		text = ansi.BracketedPasteStart + text + ansi.BracketedPasteEnd
	}
	term.Type(text)
}

// Click presses and releases the left button on a cell, counted from 0.
func (term *Terminal) Click(col, row int) {
	term.t.Helper()
	term.mouse(ansi.MouseSgr(leftButton, col, row, false) + ansi.MouseSgr(leftButton, col, row, true))
}

// ClickOn waits for text and clicks on its first cell.
func (term *Terminal) ClickOn(text string) {
	term.t.Helper()
	screen := term.WaitFor(text)
	before, _, _ := strings.Cut(screen, text)
	term.Click(ansi.StringWidth(before[strings.LastIndex(before, "\n")+1:]), strings.Count(before, "\n"))
}

// Drag moves the mouse from one cell to another with the left button down.
func (term *Terminal) Drag(fromCol, fromRow, toCol, toRow int) {
	term.t.Helper()
	term.mouse(ansi.MouseSgr(leftButton, fromCol, fromRow, false) +
		ansi.MouseSgr(leftButton|moving, toCol, toRow, false) +
		ansi.MouseSgr(leftButton, toCol, toRow, true))
}

// Scroll turns the wheel over a cell: down, or up for negative notches.
func (term *Terminal) Scroll(col, row, notches int) {
	term.t.Helper()
	button := byte(wheelDown)
	if notches < 0 {
		button, notches = wheelUp, -notches
	}
	term.mouse(strings.Repeat(ansi.MouseSgr(button, col, row, false), notches))
}

const (
	leftButton = 0
	moving     = 32
	wheelUp    = 64
	wheelDown  = 65
)

func (term *Terminal) mouse(reports string) {
	term.t.Helper()
	if !term.isSet(ansi.ModeMouseExtSgr) {
		term.fail("the program has not asked for mouse reports")
	}
	term.Type(reports)
}

func (term *Terminal) isSet(mode ansi.DECMode) bool {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.screen.modes.dec[mode]
}
