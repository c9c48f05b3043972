package form

import (
	"cmp"
	"fmt"
	"strings"

	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/list"
	"battlelab/tui/widget/text"
)

const (
	inputIndent   = 2
	mostInputRows = 8
	mostHelpRows  = 4
)

// place is the rows that a field was drawn on: its label, its input's rows, then its help.
type place struct{ top, inputRows, bottom int }

// layout is how a field would be drawn in some room.
type layout struct {
	inputRows int
	below     []string
}

func (l layout) height() int { return 1 + l.inputRows + len(l.below) }

// layOut fits a field within height, as long as that leaves a row for its label and one for its input.
func (field *Field) layOut(width, height int, focused bool) layout {
	remark, style := field.Help, theme.Dim
	if problem := field.problem(focused); problem != "" {
		remark, style = theme.Failed+" "+problem, theme.Bad
	}
	var l layout
	if field.Input != nil {
		l.inputRows = 1
	}
	if remark != "" {
		l.below = text.Wrap(remark, width-inputIndent, style)
		l.below = l.below[:max(min(len(l.below), mostHelpRows, height-1-l.inputRows), 0)]
	}
	if field.Input != nil {
		l.inputRows = field.Input.Height(width-inputIndent, max(min(cmp.Or(field.Rows, mostInputRows), height-1-len(l.below)), 1))
	}
	return l
}

// problem puts a refused key or paste before the owner's error, as it is the newer news.
func (field *Field) problem(focused bool) string {
	if input, ok := field.Input.(interface{ Refused() error }); ok && focused && input.Refused() != nil {
		return input.Refused().Error()
	}
	return field.Error
}

func (f *Form) layOut(width, height int) (layouts []layout, total int) {
	for i, field := range f.fields {
		layouts = append(layouts, field.layOut(width, height, i == f.focus))
	}
	return layouts, heightOf(layouts)
}

func heightOf(layouts []layout) (total int) {
	for _, l := range layouts {
		total += l.height()
	}
	return total
}

// Height is the number of rows that the form would use at a width, up to most.
func (f *Form) Height(width, most int) int {
	layouts, total := f.layOut(width, most)
	if spaced := total + max(len(layouts)-1, 0); spaced <= most {
		return spaced
	}
	return max(min(total, most), 0)
}

// View draws the fields, with a blank line between them if there is room, or else those around the focus.
func (f *Form) View(width, height int) pane.Frame {
	layouts, total := f.layOut(width, height)
	spaced := total+len(layouts)-1 <= height
	room := height
	if total > height && height > 2 {
		room--
		layouts, _ = f.layOut(width, room)
	}
	f.scroll(layouts, room)

	var frame pane.Frame
	f.places = f.places[:0]
	end := f.top
	for ; end < len(layouts) && (end == f.top || len(frame.Lines)+layouts[end].height() <= room); end++ {
		if spaced && end > f.top {
			frame.Add("")
		}
		top := len(frame.Lines)
		frame.Stack(f.fields[end].draw(width, layouts[end], end == f.focus), "", 0)
		f.places = append(f.places, place{top: top, inputRows: layouts[end].inputRows, bottom: len(frame.Lines)})
	}
	if room < height {
		frame.Add(make([]string, max(room-len(frame.Lines), 0))...)
		frame.Add(text.Cut(outOfView(f.top, len(layouts)-end), width))
	}
	if len(frame.Lines) > height {
		return pane.Frame{Lines: frame.Lines[:max(height, 0)]}
	}
	return frame
}

// scroll moves as little as it takes to show the focused field, and leaves no room unused that a field above could fill.
func (f *Form) scroll(layouts []layout, room int) {
	f.top = min(f.top, f.focus)
	for f.top < f.focus && heightOf(layouts[f.top:f.focus+1]) > room {
		f.top++
	}
	for f.top > 0 && heightOf(layouts[f.top-1:]) <= room {
		f.top--
	}
}

func outOfView(above, below int) string {
	var parts []string
	if above > 0 {
		parts = append(parts, fmt.Sprintf("↑ %d more", above))
	}
	if below > 0 {
		parts = append(parts, fmt.Sprintf("↓ %d more", below))
	}
	return list.Mark(false) + theme.Dim.Render(strings.Join(parts, theme.Dot))
}

func (field *Field) draw(width int, l layout, focused bool) pane.Frame {
	mark := list.Mark(focused)
	frame := pane.Frame{Lines: []string{text.Cut(mark+field.heading(focused), width)}}
	if field.Input != nil && width > inputIndent {
		input := field.Input.View(width-inputIndent, l.inputRows)
		if !focused {
			input.Cursor = nil
		}
		for i, line := range input.Lines {
			input.Lines[i] = mark + line
		}
		if input.Cursor != nil {
			input.Cursor.X += inputIndent
		}
		frame.Stack(input, "", 0)
	}
	for _, line := range l.below {
		frame.Add(text.Cut(mark+line, width))
	}
	return frame
}

func (field *Field) heading(focused bool) string {
	style := theme.Bold
	if focused {
		style += theme.Accent
	}
	heading := style.Render(text.OneLine(field.Label))
	if field.Required {
		heading += theme.Warn.Render(" *")
	}
	if field.Note != "" {
		heading += theme.Dim.Render("  " + text.OneLine(field.Note))
	}
	return heading
}
