package variables

import (
	"cmp"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/library"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/text"
	"battlelab/vault"
)

var (
	save     = keys.Declare("variables.save", "Save the variable or collection", "ctrl+s", "ctrl+enter", "super+enter").Hint("save")
	saveLine = keys.Declare("variables.save_line", "Save a value that takes one line", "enter")
)

const secretWarning = "The agent gets the plain value and, run as you, can read the key file."

// inline is a value being edited in the list, under its row.
type inline struct {
	page     *Variables
	variable library.Variable
	input    Input
	refusal  string
}

func (v *Variables) editValue() {
	variable := v.selected().Variable
	v.editing = &inline{page: v, variable: variable, input: v.valueInput(variable, variable.Definition, variable.Value)}
}

// valueInput is for a variable's stored value. A secret's starts empty.
func (k *keeper) valueInput(v library.Variable, definition library.Definition, value string) Input {
	if v.Kind == library.KindText {
		in := NewInput(definition, value, "A value", k.Show)
		in.Remark = cmp.Or(in.Remark, valueTypes[typeIndex(definition.Type)].form)
		return in
	}
	placeholder := secretPlaceholder
	if v.Secret != nil && !k.snapshot.NeedsReentry(v) {
		placeholder = "A replacement; blank keeps the stored value"
	}
	in := secretInput(placeholder)
	in.Remark = secretWarning
	return in
}

// withValue adds what was typed to an edit.
func withValue(edit library.VariableEdit, value string) library.VariableEdit {
	if edit.Kind == library.KindText {
		edit.Value = &value
	} else {
		edit.Secret = new(vault.NewSecret(value))
	}
	return edit
}

func (e *inline) close() { e.page.editing = nil }

func (e *inline) refuse(err error) { e.refusal = e.page.notSaved(err) }

func (e *inline) Leave(then func() tea.Cmd) tea.Cmd {
	return e.page.leave(e, e.input.changed(), e.page.line(e.variable.Name), then)
}

func (e *inline) save() tea.Cmd {
	if !e.input.changed() {
		e.close()
		return nil
	}
	return e.page.save(withValue(editOf(e.variable), e.input.Value()), e, "Saved "+e.variable.Name+".")
}

func (e *inline) Bindings() []keys.Binding {
	bindings := []keys.Binding{save.Do(e.save), dialog.Dismiss.Do(func() tea.Cmd { return e.Leave(stay) }).Hinted("leave")}
	if !e.input.multiline {
		bindings = append(bindings, saveLine.Do(e.save))
	}
	return append(bindings, e.input.Widget.Bindings()...)
}

func (e *inline) Update(msg tea.Msg) tea.Cmd {
	e.refusal = ""
	return e.input.Widget.Update(msg)
}

func (e *inline) View(width, height int) pane.Frame {
	below := text.Wrap(e.input.Remark, width, theme.Dim)
	if problem := e.problem(); problem != "" {
		below = text.Wrap(theme.Failed+" "+problem, width, theme.Bad)
	} else if e.input.Remark == "" {
		below = nil
	}
	below = below[:max(min(len(below), height-1), 0)]
	frame := e.input.Widget.View(width, e.input.Widget.Height(width, max(height-len(below), 1)))
	frame.Add(below...)
	return frame
}

func (e *inline) problem() string {
	if typed, ok := e.input.Widget.(interface{ Refused() error }); ok && typed.Refused() != nil {
		return typed.Refused().Error()
	}
	return e.refusal
}
