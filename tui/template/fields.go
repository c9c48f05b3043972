package template

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/library"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
)

// fieldList is the input that holds a template's fields, one to a row.
type fieldList struct {
	roster[*field]
	sheet *sheet
}

func newFieldList(s *sheet, declared []library.Field) *fieldList {
	l := &fieldList{sheet: s}
	for _, f := range declared {
		l.all = append(l.all, newField(s, f))
	}
	return l
}

func (l *fieldList) values() []library.Field {
	values := make([]library.Field, len(l.all))
	for i, f := range l.all {
		values[i] = f.value()
	}
	return values
}

// add reports whether there was room for the field, and tells the user if not.
func (l *fieldList) add(declared library.Field) bool {
	if len(l.all) >= library.MaxFields {
		l.sheet.host.Fail(fmt.Errorf("a template has at most %d fields; remove one first", library.MaxFields))
		return false
	}
	l.all = append(l.all, newField(l.sheet, declared))
	return true
}

// open unfolds the field under the cursor, which on the last row is a new one.
func (l *fieldList) open() {
	if l.OnLastRow() && !l.add(library.Field{}) {
		return
	}
	l.sheet.unfolded = l.all[l.cursor]
	l.sheet.unfolded.form.Focus(0)
}

func (l *fieldList) Bindings() []keys.Binding {
	open := openRow.Call(l.open)
	if l.OnLastRow() {
		open = open.Hinted("add")
	}
	return append([]keys.Binding{open}, l.bindings()...)
}

func (l *fieldList) Update(msg tea.Msg) tea.Cmd {
	if l.clicked(msg) {
		l.open()
	}
	return nil
}

func (l *fieldList) View(width, height int) pane.Frame {
	adder := pane.Frame{Lines: []string{theme.Dim.Render("Add a field")}}
	return l.view(width, height, l.sheet.form.Focused() == atFields, func(f *field) string { return f.summary }, adder)
}
