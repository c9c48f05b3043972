package form

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

var (
	left  = keys.Declare("form.left", "Go to the previous choice", "left")
	right = keys.Declare("form.right", "Go to the next choice", "right")
)

// Option is something to choose. Its note is drawn dimly after its label.
type Option struct{ Label, Note string }

// Labels makes options without notes.
func Labels(labels ...string) []Option {
	options := make([]Option, len(labels))
	for i, label := range labels {
		options[i].Label = label
	}
	return options
}

// boxes are what leads an option that is off, and one that is on.
type boxes struct{ off, on string }

var (
	radio    = boxes{"( ) ", "(•) "}
	checkbox = boxes{"[ ] ", "[x] "}
)

const (
	boxWidth  = 4
	inlineGap = 3
)

// menu is a cursor among options. They share a line if they have no notes and all fit, and otherwise form a column.
type menu struct {
	options     []Option
	cursor, top int
	inline      bool
}

// SetOption changes what an option says, such as when its note becomes known.
func (m *menu) SetOption(i int, option Option) { m.options[i] = option }

func (m *menu) moves(moved func()) []keys.Binding {
	by := func(n int) func() {
		return func() {
			m.cursor = max(min(m.cursor+n, len(m.options)-1), 0)
			moved()
		}
	}
	bindings := []keys.Binding{left.Call(by(-1)), right.Call(by(1))}
	if !m.inline {
		bindings = append(bindings, up.Call(by(-1)), down.Call(by(1)))
	}
	return bindings
}

// clicked moves the cursor to the option that a message clicks on, if there is one.
func (m *menu) clicked(msg tea.Msg) bool {
	click, ok := msg.(tea.MouseClickMsg)
	if !ok {
		return false
	}
	for i := range m.options {
		if m.inline && click.X < m.column(i+1) || !m.inline && i == m.top+click.Y {
			m.cursor = i
			return true
		}
	}
	return false
}

// column is where an option starts when all share a line.
func (m *menu) column(i int) (x int) {
	for _, option := range m.options[:i] {
		x += boxWidth + text.Width(text.OneLine(option.Label)) + inlineGap
	}
	return x
}

func (m *menu) fitsInline(width int) bool {
	for i, option := range m.options {
		if option.Note != "" || m.column(i+1)-inlineGap > width {
			return false
		}
	}
	return true
}

// Height implements [Input].
func (m *menu) Height(width, most int) int {
	if m.fitsInline(width) {
		return 1
	}
	return min(len(m.options), most)
}

func (m *menu) view(width, height int, box boxes, isOn func(int) bool) pane.Frame {
	if m.inline = m.fitsInline(width); m.inline {
		var drawn []string
		for i, option := range m.options {
			drawn = append(drawn, option.draw(box, isOn(i)))
		}
		return pane.Frame{Lines: []string{strings.Join(drawn, text.Spaces(inlineGap))}, Cursor: &tea.Position{X: m.column(m.cursor) + 1}}
	}
	m.top = max(min(m.top, m.cursor, len(m.options)-height), m.cursor-height+1, 0)
	frame := pane.Frame{Cursor: &tea.Position{X: 1, Y: m.cursor - m.top}}
	for i := m.top; i < min(m.top+height, len(m.options)); i++ {
		var position string
		if i == m.cursor && len(m.options) > height {
			position = theme.Dim.Render(fmt.Sprintf("%d of %d", i+1, len(m.options)))
		}
		frame.Add(text.Spread(m.options[i].draw(box, isOn(i)), position, width))
	}
	return frame
}

func (o Option) draw(box boxes, on bool) string {
	drawn := theme.Dim.Render(box.off)
	if on {
		drawn = theme.Accent.Render(box.on)
	}
	drawn += text.OneLine(o.Label)
	if o.Note != "" {
		drawn += theme.Dim.Render("  " + text.OneLine(o.Note))
	}
	return drawn
}
