package launch

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/store"
	"battlelab/tui/keys"
	"battlelab/tui/widget/form"
)

// Directory is the dialog's directory field, as a form's input.
type Directory struct{ *directory }

// NewDirectory returns one that holds start, from which a relative path also begins.
func NewDirectory(paths store.Paths, start string) Directory {
	return Directory{newDirectory(paths, start)}
}

// Path is the directory, expanded.
func (d Directory) Path() string { return d.path() }

// Update implements [form.Input].
func (d Directory) Update(msg tea.Msg) tea.Cmd { return d.update(msg) }

// Over gives the bindings of the form that it is the field i of. Tab completes a name that is half typed, and otherwise moves on.
func (d Directory) Over(f *form.Form, i int) []keys.Binding {
	names := d.candidates()
	if _, typed := d.split(); f.Focused() != i || typed == "" || len(names) == 0 || slices.Contains(names, typed) {
		return f.Bindings()
	}
	return append([]keys.Binding{complete.Do(d.complete)}, f.Bindings()...)
}
