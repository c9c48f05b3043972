package editor

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/tui/pane"
	"battlelab/tui/theme"
)

// Query is the line above a list that narrows it.
type Query struct {
	*Editor
	changed func()
}

// NewQuery returns an empty query, which calls changed after each edit that the user makes.
func NewQuery(placeholder string, changed func()) Query {
	return Query{New(Options{SingleLine: true, Placeholder: placeholder, Limit: 1000}), changed}
}

// Update takes a key or a paste.
func (q Query) Update(msg tea.Msg) tea.Cmd {
	before := q.Version()
	cmd := q.Editor.Update(msg)
	if q.Version() != before {
		q.changed()
	}
	return cmd
}

// Head draws the query and the blank line below it.
func (q Query) Head(width int) (frame pane.Frame) {
	frame.Stack(q.View(width-2, 1), theme.Accent.Render(theme.Prompt)+" ", 2)
	frame.Add("")
	return frame
}
