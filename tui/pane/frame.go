package pane

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

// Frame is a drawn pane. No style runs past the end of its line.
type Frame struct {
	Lines []string
	// Cursor is where the terminal's cursor goes while the pane has the focus, or nil.
	Cursor *tea.Position
}

// Add appends lines.
func (f *Frame) Add(lines ...string) { f.Lines = append(f.Lines, lines...) }

// Stack appends another frame with a lead of the given width before each line, and takes over its cursor.
// The first lead is for the first line; the others are blank.
func (f *Frame) Stack(below Frame, lead string, leadWidth int) {
	if below.Cursor != nil {
		f.Cursor = &tea.Position{X: below.Cursor.X + leadWidth, Y: below.Cursor.Y + len(f.Lines)}
	}
	for _, line := range below.Lines {
		f.Add(lead + line)
		lead = text.Spaces(leadWidth)
	}
}

// Boxed returns the frame inside a border of the given outer width.
func (f Frame) Boxed(title, note string, width int, style theme.Style) Frame {
	boxed := Frame{Lines: text.Box(title, note, f.Lines, width, style)}
	if f.Cursor != nil {
		boxed.Cursor = &tea.Position{X: f.Cursor.X + text.BoxMargin, Y: f.Cursor.Y + 1}
	}
	return boxed
}

// Sized returns the frame with exactly height lines, cut or filled at the bottom.
func (f Frame) Sized(height int) Frame {
	lines := make([]string, max(height, 0))
	copy(lines, f.Lines)
	f.Lines = lines
	if f.Cursor != nil && f.Cursor.Y >= height {
		f.Cursor = nil
	}
	return f
}

// Focused returns the frame with its cursor only if it has the focus.
func (f Frame) Focused(focused bool) Frame {
	if !focused {
		f.Cursor = nil
	}
	return f
}

// Beside returns the frame, padded to width, with a divider and then another frame of the same height to its right.
func (f Frame) Beside(width int, right Frame) Frame {
	divider := theme.Dim.Render(theme.Divider)
	joined := Frame{Lines: make([]string, len(f.Lines)), Cursor: f.Cursor}
	for i, line := range f.Lines {
		joined.Lines[i] = text.Fit(line, width) + divider + right.Lines[i]
	}
	if right.Cursor != nil {
		joined.Cursor = &tea.Position{X: right.Cursor.X + width + 1, Y: right.Cursor.Y}
	}
	return joined
}

// Centred is a block of lines in the middle of an area.
func Centred(width, height int, lines ...string) Frame {
	widest := 0
	for _, line := range lines {
		widest = max(widest, text.Width(line))
	}
	frame := Frame{}.Sized((height - len(lines)) / 2)
	for _, line := range lines {
		frame.Add(text.Cut(text.Spaces((width-widest)/2)+line, width))
	}
	return frame.Sized(height)
}
