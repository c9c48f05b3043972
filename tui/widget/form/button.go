package form

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

var press = keys.Declare("form.press", "Press the button", "enter", "space").Hint("press")

// Button is an input that does something. Its field needs no label.
type Button struct {
	label string
	do    func() tea.Cmd
}

// NewButton returns a button that calls do when it is pressed or clicked.
func NewButton(label string, do func() tea.Cmd) Button { return Button{"[ " + label + " ]", do} }

// Height implements [Input].
func (Button) Height(_, _ int) int { return 1 }

// OnFirstRow implements [Input].
func (Button) OnFirstRow() bool { return true }

// OnLastRow implements [Input].
func (Button) OnLastRow() bool { return true }

// Bindings implements [pane.Pane].
func (b Button) Bindings() []keys.Binding { return []keys.Binding{press.Do(b.do)} }

// Update implements [pane.Pane].
func (b Button) Update(msg tea.Msg) tea.Cmd {
	if click, ok := msg.(tea.MouseClickMsg); ok && click.X < text.Width(b.label) {
		return b.do()
	}
	return nil
}

// View implements [pane.Pane].
func (b Button) View(width, _ int) pane.Frame {
	return pane.Frame{Lines: []string{theme.Bold.Render(text.Cut(b.label, width))}}
}
