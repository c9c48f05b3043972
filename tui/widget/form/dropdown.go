package form

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

var unfold = keys.Declare("form.unfold", "List the field's choices", "enter", "space").Hint("change")

// Dropdown is one row for a choice among many. Its owner keeps the value, and opens the list.
type Dropdown struct {
	Current func() Option
	Open    func() tea.Cmd
}

// Height implements [Input].
func (Dropdown) Height(_, _ int) int { return 1 }

// OnFirstRow implements [Input].
func (Dropdown) OnFirstRow() bool { return true }

// OnLastRow implements [Input].
func (Dropdown) OnLastRow() bool { return true }

// Bindings implements [pane.Pane].
func (d Dropdown) Bindings() []keys.Binding { return []keys.Binding{unfold.Do(d.Open)} }

// Update implements [pane.Pane].
func (d Dropdown) Update(msg tea.Msg) tea.Cmd {
	if _, ok := msg.(tea.MouseClickMsg); ok {
		return d.Open()
	}
	return nil
}

// View implements [pane.Pane].
func (d Dropdown) View(width, _ int) pane.Frame {
	return pane.Frame{Lines: []string{text.Cut(d.Current().draw(boxes{off: theme.Folded + " "}, false), width)}}
}
