package form

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

var (
	openEntry   = keys.Declare("form.open_entry", "Edit the entry, or add one", "enter", "space")
	removeEntry = keys.Declare("form.remove_entry", "Remove the entry", "delete", "backspace").Hint("remove")
)

// Entries is a list that its owner keeps, with a last row that adds to it.
type Entries struct {
	// List gives the entries as they are now.
	List func() []Option
	// Add is the label of the last row.
	Add string
	// Open edits an entry, or a new one for the index after the last.
	Open   func(i int)
	Remove func(i int)

	cursor, top int
}

// Height implements [Input].
func (e *Entries) Height(_, most int) int { return min(len(e.List())+1, most) }

// OnFirstRow implements [Input].
func (e *Entries) OnFirstRow() bool { return e.cursor == 0 }

// OnLastRow implements [Input].
func (e *Entries) OnLastRow() bool { return e.cursor >= len(e.List()) }

// Bindings implements [pane.Pane].
func (e *Entries) Bindings() []keys.Binding {
	open, back := openEntry.Call(func() { e.Open(e.cursor) }), up.Call(func() { e.cursor = max(e.cursor-1, 0) })
	if e.OnLastRow() {
		return []keys.Binding{open.Hinted("add"), back}
	}
	return []keys.Binding{open.Hinted("edit"), removeEntry.Call(func() { e.Remove(e.cursor) }), back, down.Call(func() { e.cursor++ })}
}

// Update implements [pane.Pane].
func (e *Entries) Update(msg tea.Msg) tea.Cmd {
	if click, ok := msg.(tea.MouseClickMsg); ok {
		e.cursor = min(e.top+click.Y, len(e.List()))
		e.Open(e.cursor)
	}
	return nil
}

// View implements [pane.Pane].
func (e *Entries) View(width, height int) pane.Frame {
	rows := append(e.List(), Option{Note: e.Add})
	e.cursor = min(e.cursor, len(rows)-1)
	e.top = max(min(e.top, e.cursor, len(rows)-height), e.cursor-height+1, 0)
	frame := pane.Frame{Cursor: &tea.Position{Y: e.cursor - e.top}}
	for i := e.top; i < min(e.top+height, len(rows)); i++ {
		line := rows[i].draw(boxes{off: "- "}, false)
		if i == len(rows)-1 {
			line = theme.Dim.Render("+ " + e.Add)
		}
		frame.Add(text.Cut(line, width))
	}
	return frame
}
