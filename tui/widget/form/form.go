// Package form is a column of labelled fields.
//
// The owner makes each input, keeps it to read its value from, and decides what is valid:
//
//	name := form.Text(editor.Options{SingleLine: true}, "")
//	stage := form.NewChoice(form.Labels("dev", "prod"), 0)
//	f := form.New(&form.Field{Label: "Name", Required: true, Input: name}, &form.Field{Label: "Stage", Input: stage})
//
// A form binds neither Enter, Esc nor Ctrl+S. It draws labels and notes as they are given,
// so text from outside must be cleaned first.
package form

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/widget/editor"
	"battlelab/tui/widget/list"
)

var (
	next     = keys.Declare("form.next", "Go to the next field", "tab").Hint("next field")
	previous = keys.Declare("form.previous", "Go to the previous field", "shift+tab")
	up       = keys.Declare("form.up", "Go up a choice or a field", "up")
	down     = keys.Declare("form.down", "Go down a choice or a field", "down")
)

// Input is what a field is filled in with: an [editor.Editor], a [Choice], a [Checklist] or a [Toggle].
type Input interface {
	pane.Pane
	// Height is the number of rows that it needs at a width, up to most.
	Height(width, most int) int
	// OnFirstRow and OnLastRow report whether it has no use for Up and Down, which then leave the field.
	OnFirstRow() bool
	OnLastRow() bool
}

// Text returns an editor that starts with a value.
func Text(options editor.Options, value string) *editor.Editor {
	e := editor.New(options)
	e.Reset(value)
	return e
}

// Field is an input and what is said about it. Its owner may change any of it between frames.
type Field struct {
	Label    string
	Required bool
	// Note is a few words beside the label.
	Note string
	// Help goes below the input, except while there is an Error to show there.
	Help, Error string
	// Input is nil for a field that can only be read.
	Input Input
	// Rows is the most rows that the input may take, or 0 for the usual few.
	Rows int
}

// Form is a pane of fields, one of which has the focus.
type Form struct {
	fields []*Field
	focus  int
	// top is the first field on screen, and places says where it and those below were last drawn.
	top    int
	places []place
}

// New returns a form with the focus on its first field.
func New(fields ...*Field) *Form { return &Form{fields: fields} }

// SetFields is for a form whose fields depend on what has been chosen. The focus keeps its index.
func (f *Form) SetFields(fields ...*Field) {
	f.fields = fields
	f.Focus(f.focus)
}

// Focused is the index of the field that has the focus.
func (f *Form) Focused() int { return f.focus }

// Focus moves to a field, or as near to it as there is one.
func (f *Form) Focus(i int) { f.focus = max(min(i, len(f.fields)-1), 0) }

// input is the focused field's, or nil.
func (f *Form) input() Input {
	if len(f.fields) == 0 {
		return nil
	}
	return f.fields[f.focus].Input
}

// Bindings moves between the fields, and includes those of the focused input.
func (f *Form) Bindings() []keys.Binding {
	var bindings []keys.Binding
	input := f.input()
	if n := len(f.fields); n > 1 {
		bindings = append(bindings, next.Call(func() { f.Focus((f.focus + 1) % n) }), previous.Call(func() { f.Focus((f.focus + n - 1) % n) }))
		if input == nil || input.OnFirstRow() {
			bindings = append(bindings, up.Call(func() { f.Focus(f.focus - 1) }))
		}
		if input == nil || input.OnLastRow() {
			bindings = append(bindings, down.Call(func() { f.Focus(f.focus + 1) }))
		}
	}
	if input != nil {
		bindings = append(bindings, input.Bindings()...)
	}
	return bindings
}

// Update gives keys and pastes to the focused input, and follows the mouse.
func (f *Form) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.MouseWheelMsg:
		f.Focus(f.focus + list.Wheel(msg))
		return nil
	case tea.MouseClickMsg:
		return f.click(msg)
	case tea.MouseMsg:
		return nil
	}
	if input := f.input(); input != nil {
		return input.Update(msg)
	}
	return nil
}

func (f *Form) click(msg tea.MouseClickMsg) tea.Cmd {
	for i, at := range f.places {
		if msg.Button != tea.MouseLeft || f.top+i >= len(f.fields) || msg.Y < at.top || msg.Y >= at.bottom {
			continue
		}
		f.Focus(f.top + i)
		msg.X, msg.Y = max(msg.X-inputIndent, 0), msg.Y-at.top-1
		if msg.Y >= 0 && msg.Y < at.inputRows && f.input() != nil {
			return f.input().Update(msg)
		}
	}
	return nil
}
