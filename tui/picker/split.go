package picker

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/list"
	"battlelab/tui/widget/preview"
	"battlelab/tui/widget/text"
)

const (
	sideBySideFrom = 96
	// leastHeight and leastPreview count the preview's heading.
	leastHeight  = 10
	leastPreview = 5
)

// split lays out a stage's list or form with a preview: beside it when wide, and otherwise below.
type split struct {
	preview preview.Preview
	// previewAt is where the preview was last drawn.
	previewAt tea.Position
	// tallest keeps the dialog from shrinking, and so from jumping about, as the user types.
	tallest int
}

// view draws both parts. wanted is the number of rows, up to most, that draw would use at a width.
func (s *split) view(wanted func(width, most int) int, draw func(width, height int) pane.Frame, width, height int) pane.Frame {
	height = max(height, 1)
	rows := wanted(width, max(height-leastPreview-1, height/2, 1))
	if rows > 0 && width >= sideBySideFrom {
		return s.beside(wanted, draw, width, height)
	}
	var frame pane.Frame
	if rows > 0 {
		frame = draw(width, rows)
		pad(&frame, rows+1)
	}
	s.previewAt = tea.Position{Y: len(frame.Lines)}
	frame.Add(s.preview.View(width, height-len(frame.Lines))...)
	s.steady(&frame, height)
	return frame
}

func (s *split) beside(wanted func(width, most int) int, draw func(width, height int) pane.Frame, width, height int) pane.Frame {
	divider := " " + theme.Dim.Render(theme.Divider) + " "
	left := width * 45 / 100
	s.previewAt = tea.Position{X: left + text.Width(divider)}
	frame, right := draw(left, wanted(left, height)), s.preview.View(width-s.previewAt.X, height)
	pad(&frame, len(right))
	s.steady(&frame, height)
	for i, line := range frame.Lines {
		frame.Lines[i] = text.Fit(line, left) + divider
		if i < len(right) {
			frame.Lines[i] += right[i]
		}
	}
	return frame
}

func (s *split) steady(frame *pane.Frame, height int) {
	s.tallest = min(max(s.tallest, len(frame.Lines), leastHeight), height)
	pad(frame, s.tallest)
}

func pad(frame *pane.Frame, height int) {
	frame.Add(make([]string, max(height-len(frame.Lines), 0))...)
}

// takes reports whether the mouse is over the preview, which then follows its wheel. The split's first line is at y.
func (s *split) takes(msg tea.MouseMsg, y int) bool {
	if at := msg.Mouse(); at.X < s.previewAt.X || at.Y-y < s.previewAt.Y {
		return false
	}
	if wheel, ok := msg.(tea.MouseWheelMsg); ok {
		s.preview.Top += 3 * list.Wheel(wheel)
	}
	return true
}
