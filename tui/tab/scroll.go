package tab

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/tui/keys"
	"battlelab/tui/widget/list"
)

var (
	lineUp   = keys.Declare("side.up", "Scroll the right column up", "up")
	lineDown = keys.Declare("side.down", "Scroll the right column down", "down")
	pageUp   = keys.Declare("side.page_up", "Scroll the right column up a page", "pgup")
	pageDown = keys.Declare("side.page_down", "Scroll the right column down a page", "pgdown")
	toTop    = keys.Declare("side.top", "Go to the top of the right column", "home")
	toEnd    = keys.Declare("side.end", "Go to the end of the right column", "end")
)

// Scroll is a place in the lines of a pane beside the session. Its zero value is at the top.
type Scroll struct{ top, last, page int }

// Window returns the lines that are in view.
func (s *Scroll) Window(lines []string, height int) []string {
	from, to := s.Range(len(lines), height)
	return lines[from:to:to]
}

// Range is [Scroll.Window] for lines that are drawn only when they are in view.
func (s *Scroll) Range(lines, height int) (from, to int) {
	s.page = min(max(height, 0), lines)
	s.last = lines - s.page
	s.by(0)
	return s.top, s.top + s.page
}

func (s *Scroll) by(lines int) { s.top = max(min(s.top+lines, s.last), 0) }

// Fits reports whether all the lines were in view.
func (s *Scroll) Fits() bool { return s.last == 0 }

// AtEnd reports whether the last line is in view.
func (s *Scroll) AtEnd() bool { return s.top == s.last }

// PageUp scrolls back a page.
func (s *Scroll) PageUp() { s.by(-s.page) }

// PageDown scrolls on a page.
func (s *Scroll) PageDown() { s.by(s.page) }

// Wheel follows the mouse wheel.
func (s *Scroll) Wheel(msg tea.Msg) {
	if wheel, ok := msg.(tea.MouseWheelMsg); ok {
		s.by(list.Wheel(wheel))
	}
}

// Bindings scrolls.
func (s *Scroll) Bindings() []keys.Binding {
	by := func(lines int) func() { return func() { s.by(lines) } }
	return []keys.Binding{
		lineUp.Call(by(-1)), lineDown.Call(by(1)), pageUp.Call(s.PageUp), pageDown.Call(s.PageDown), toTop.Call(by(-s.last)), toEnd.Call(by(s.last)),
	}
}
