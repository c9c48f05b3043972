// Package list keeps a selection among rows and the window of them that is on screen.
package list

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/tui/keys"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

var (
	up       = keys.Declare("list.up", "Select the previous row", "up", "ctrl+p")
	down     = keys.Declare("list.down", "Select the next row", "down", "ctrl+n")
	pageUp   = keys.Declare("list.page_up", "Move up a page", "pgup")
	pageDown = keys.Declare("list.page_down", "Move down a page", "pgdown")
)

// List is a selection among Len rows of one line each. The zero value is empty.
type List struct {
	length, selected, top, height int
}

// Reset starts again at the first of n rows.
func (l *List) Reset(n int) { *l = List{length: n, height: l.height} }

// Len is the number of rows.
func (l *List) Len() int { return l.length }

// Selected is the selected row's index. It is meaningless while the list is empty.
func (l *List) Selected() int { return l.selected }

// Select moves to a row, or as near to it as there is one.
func (l *List) Select(i int) { l.selected = max(min(i, l.length-1), 0) }

// Bindings moves the selection.
func (l *List) Bindings() []keys.Binding {
	by := func(n int) func() { return func() { l.Select(l.selected + n) } }
	return []keys.Binding{up.Call(by(-1)), down.Call(by(1)), pageUp.Call(by(-l.height)), pageDown.Call(by(l.height))}
}

// Mouse follows the wheel, and reports whether a click selected a row. The list's first line is at y.
func (l *List) Mouse(msg tea.Msg, y int) (clicked bool) {
	switch msg := msg.(type) {
	case tea.MouseWheelMsg:
		l.Select(l.selected + Wheel(msg))
	case tea.MouseClickMsg:
		if line := msg.Y - y; msg.Button == tea.MouseLeft && line >= 0 && line < min(l.height, l.length-l.top) {
			l.Select(l.top + line)
			return true
		}
	}
	return false
}

// Wheel is -1 for a turn of the wheel up, 1 for down and 0 for sideways.
func Wheel(msg tea.MouseWheelMsg) int {
	return map[tea.MouseButton]int{tea.MouseWheelUp: -1, tea.MouseWheelDown: 1}[msg.Button]
}

// View draws the rows that fit, marking the selected one. row is given the width left for it.
func (l *List) View(width, height int, row func(i, width int, selected bool) string) []string {
	l.height = max(height, 1)
	l.top = max(min(l.top, l.selected, l.length-l.height), l.selected-l.height+1, 0)
	var lines []string
	for i := l.top; i < min(l.top+l.height, l.length); i++ {
		lines = append(lines, Mark(i == l.selected)+text.Cut(row(i, width-2, i == l.selected), width-2))
	}
	return lines
}

// Mark is the two cells that lead a row.
func Mark(selected bool) string {
	if selected {
		return theme.Accent.Render(theme.Cursor) + " "
	}
	return "  "
}
