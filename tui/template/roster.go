package template

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

const markWidth = 2

// roster is an ordered list in the form. Its cursor can go one past the items, to the row that adds another.
type roster[T any] struct {
	all         []T
	cursor, top int
}

func (r *roster[T]) Height(_, most int) int { return min(len(r.all)+1, most) }

func (r *roster[T]) OnFirstRow() bool { return r.cursor == 0 }

func (r *roster[T]) OnLastRow() bool { return r.cursor == len(r.all) }

func (r *roster[T]) moveTo(row int) { r.cursor = max(min(row, len(r.all)), 0) }

func (r *roster[T]) remove() { r.all = slices.Delete(r.all, r.cursor, r.cursor+1) }

func (r *roster[T]) swapWith(other int) {
	if other >= 0 && other < len(r.all) {
		r.all[r.cursor], r.all[other], r.cursor = r.all[other], r.all[r.cursor], other
	}
}

func (r *roster[T]) bindings() []keys.Binding {
	bindings := []keys.Binding{rowUp.Call(func() { r.moveTo(r.cursor - 1) }), rowDown.Call(func() { r.moveTo(r.cursor + 1) })}
	if r.OnLastRow() {
		return bindings
	}
	return append(bindings, removeRow.Call(r.remove),
		moveUp.Call(func() { r.swapWith(r.cursor - 1) }), moveDown.Call(func() { r.swapWith(r.cursor + 1) }))
}

// clicked moves the cursor to the row that a message clicks on, if it is a click.
func (r *roster[T]) clicked(msg tea.Msg) bool {
	click, ok := msg.(tea.MouseClickMsg)
	if ok {
		r.moveTo(r.top + click.Y)
	}
	return ok
}

// view draws the rows that fit. adder is the last of them.
func (r *roster[T]) view(width, height int, focused bool, draw func(T) string, adder pane.Frame) pane.Frame {
	r.top = max(min(r.top, r.cursor, len(r.all)+1-height), r.cursor-height+1, 0)
	var frame pane.Frame
	for i := r.top; i < min(r.top+height, len(r.all)+1); i++ {
		row, mark := adder.Focused(r.OnLastRow()), "+"
		if i < len(r.all) {
			row, mark = pane.Frame{Lines: []string{draw(r.all[i])}}, "-"
		}
		if mark = theme.Dim.Render(mark); focused && i == r.cursor {
			mark = (theme.Accent + theme.Bold).Render(theme.Prompt)
		}
		frame.Stack(row, mark+" ", markWidth)
		frame.Lines[i-r.top] = text.Cut(frame.Lines[i-r.top], width)
	}
	return frame
}
