package template

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/list"
	"battlelab/tui/widget/text"
)

const (
	sideBySideFrom = 96
	leastBodyRows  = 5
	mostNoteRows   = 3
)

func (s *sheet) View(width, height int) pane.Frame {
	s.refresh()
	s.zones.Reset()
	s.narrow = width < sideBySideFrom
	notes := s.drawNotes(width)
	room := max(height-len(notes), 1)
	var frame pane.Frame
	switch {
	case s.formHidden():
		frame = s.drawPreview(0, width, room)
	case s.narrow:
		frame = s.drawForm(width, room)
	default:
		left := width * 55 / 100
		var right pane.Frame
		right.Stack(s.drawPreview(left+2, width-left-2, room), " ", 1)
		frame = s.drawForm(left-1, room).Beside(left, right)
	}
	frame.Add(notes...)
	return frame.Sized(height)
}

func (s *sheet) drawForm(width, height int) pane.Frame {
	var frame pane.Frame
	if s.unfolded != nil {
		heading := fmt.Sprintf("Field %d of %d", s.fields.cursor+1, len(s.fields.all))
		frame.Add(text.Rule(theme.Bold.Render(heading), text.Hint(leave.Key(), "back"), width, theme.Dim))
	} else {
		s.entries[atBody].Rows = s.bodyRows(height)
	}
	top := len(frame.Lines)
	s.zones.Add(0, top, width, height-top, s.current().Update)
	frame.Stack(s.current().View(width, height-top), "", 0)
	return frame.Sized(height)
}

// bodyRows gives the instructions the room that the rest of the form leaves.
func (s *sheet) bodyRows(height int) int {
	const labelAndInput = 2
	return max(height-places*labelAndInput+1-len(s.fields.all)-len(s.images.all), leastBodyRows)
}

func (s *sheet) drawPreview(x, width, height int) pane.Frame {
	s.zones.Add(x, 0, width, height, func(msg tea.Msg) tea.Cmd {
		if turn, ok := msg.(tea.MouseWheelMsg); ok {
			s.preview.Top += 3 * list.Wheel(turn)
		}
		return nil
	})
	return pane.Frame{Lines: s.preview.View(width, height)}.Sized(height)
}

// drawNotes is what is said below the form: why a save failed or would, and which slots have no field.
func (s *sheet) drawNotes(width int) (lines []string) {
	problem := s.refusal
	if err := s.snapshot.TemplatesWritable(); problem == "" && err != nil {
		problem = s.line(err.Error())
	}
	if problem != "" {
		lines = text.Wrap(theme.Failed+" "+problem, width, theme.Bad)
		lines = lines[:min(len(lines), mostNoteRows)]
	}
	if len(s.undeclared) > 0 {
		const mostNamed = 20
		slots := s.line("{{" + strings.Join(s.undeclared[:min(len(s.undeclared), mostNamed)], "}} {{") + "}}")
		warning := theme.Warn.Render(theme.Caution + " Undeclared, so sent as written: " + slots)
		lines = append(lines, text.Spread(warning, text.Hint(declare.Key(), "declares"), width))
	}
	return lines
}
