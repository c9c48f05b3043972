// Package screen is the pane that shows a program in its terminal, and gives it the user's input.
package screen

import (
	"image"
	"strings"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"battlelab/acp/terminal"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

var scrollback = keys.Declare("terminal.scrollback", "Scroll back, search and copy", "prefix b").Slash("scrollback")

// Screen is the pane. It is a [pane.Program].
type Screen struct {
	Terminal *terminal.Terminal

	host pane.Host
	feed feed
	// size is the rectangle last drawn, and shown the lines that it had.
	size  image.Point
	shown []string
	// up is how far the wheel has scrolled back, of the above lines that there are.
	up, above int
	scrolled  int
	alternate bool
	focused   bool
	drag      *drag
	reader    *reader
}

// New returns the pane for a terminal.
func New(host pane.Host, t *terminal.Terminal) *Screen {
	return &Screen{Terminal: t, host: host, feed: newFeed()}
}

// Ended reports whether the program has exited, as of the last frame.
func (s *Screen) Ended() bool { return s.feed.ended }

// Browsing reports whether the scrollback has taken the program's place.
func (s *Screen) Browsing() bool { return s.reader != nil }

// TakesAllKeys implements [pane.Program].
func (s *Screen) TakesAllKeys() bool { return !s.Ended() && !s.Browsing() }

// Watch implements [pane.Program].
func (s *Screen) Watch(shown, focused bool) tea.Cmd {
	if focused != s.focused {
		s.focused = focused
		s.Terminal.Focus(focused)
	}
	if !shown {
		return nil
	}
	return s.feed.next(s.Terminal)
}

// Scrollback is the binding that opens the scrollback. It first calls focus, which gives the pane the keys.
func (s *Screen) Scrollback(focus func()) keys.Binding {
	return scrollback.Do(func() tea.Cmd {
		return pane.Fetch(s.host, func() (string, error) { return s.Terminal.Output(), nil }, func(all string) tea.Cmd {
			focus()
			s.up, s.reader = 0, newReader(s.host, all, func() { s.reader = nil })
			return nil
		})
	})
}

// Bindings implements [pane.Pane].
func (s *Screen) Bindings() []keys.Binding {
	if s.Browsing() {
		return s.reader.Bindings()
	}
	return nil
}

// Update implements [pane.Pane].
func (s *Screen) Update(msg tea.Msg) tea.Cmd {
	if s.Browsing() {
		return s.reader.Update(msg)
	}
	switch msg := msg.(type) {
	case tea.MouseMsg:
		return s.mouse(msg)
	case tea.KeyPressMsg:
		s.Terminal.Key(uv.Key(msg))
	case tea.PasteMsg:
		if err := s.Terminal.Paste(msg.Content); err != nil {
			s.host.Fail(err)
		}
	}
	s.up, s.drag = 0, nil
	s.feed.expectEcho()
	return nil
}

// View implements [pane.Pane].
func (s *Screen) View(width, height int) pane.Frame {
	if size := image.Pt(width, height); size != s.size && width > 0 && height > 0 {
		s.size = size
		s.feed.resize(size)
	}
	switch {
	case s.Browsing():
		return s.reader.View(width, height)
	case s.drag != nil && s.drag.moved():
		return pane.Frame{Lines: s.drag.view()}.Sized(height)
	}
	view := s.look()
	// The program's screen is larger than the pane for a moment after a resize, and for good once it has ended.
	lines := view.Lines
	for len(lines) > height && strings.TrimSpace(ansi.Strip(lines[len(lines)-1])) == "" {
		lines = lines[:len(lines)-1]
	}
	cut := max(len(lines)-height, 0)
	var frame pane.Frame
	for _, line := range lines[cut:] {
		frame.Add(ansi.Truncate(line, width, ""))
	}
	s.shown = frame.Lines
	frame = frame.Sized(height)
	if at := image.Pt(view.Cursor.X, view.Cursor.Y-cut); view.CursorVisible && s.up == 0 && !s.Ended() && at.In(image.Rect(0, 0, width, height)) {
		frame.Cursor = &tea.Position{X: at.X, Y: at.Y}
	}
	if s.up > 0 && height > 0 {
		frame.Lines[height-1] = text.Rule(theme.Accent.Render(text.Count(s.up, "line")+" back"), text.Hint(scrollback.Key(), "search"), width, theme.Dim)
	}
	return frame
}

// look keeps a view that is scrolled back on the same lines while more arrive.
func (s *Screen) look() terminal.View {
	view := s.Terminal.View(s.up)
	if s.up > 0 && view.Scrolled != s.scrolled {
		s.up = min(max(s.up+view.Scrolled-s.scrolled, 0), view.Scrollback)
		view = s.Terminal.View(s.up)
	}
	s.above, s.scrolled, s.alternate = view.Scrollback, view.Scrolled, view.AltScreen
	return view
}
