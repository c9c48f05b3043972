// Package variables is the page that lists the library's variables, secrets and collections, and
// edits them. The picker borrows its inputs ([NewInput]) and its form ([Define]).
//
// What may be saved is for the library to say: the page sends what was typed and shows the refusal.
package variables

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/library"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/widget/list"
)

// Options connects the page, or the form, to the library.
type Options struct {
	Library *library.Library
	// Show cleans and redacts text from outside before it is drawn.
	Show func(string) string
	// Changed is called after each accepted write, and must not block. It may be nil.
	Changed func()
	// SecretSaved follows the saving of a secret's value. It may be nil.
	SecretSaved func() tea.Cmd
}

// Variables is the page. It is a [pane.Page] and a [pane.Guard].
type Variables struct {
	keeper
	// failure is why the library could not be read, or nil.
	failure error

	// collection is the id of the one that rows is filtered by, or "".
	collection string
	rows       []row
	list       list.List
	// editing is the selected row's value while it is being edited, or nil.
	editing *inline
	zones   pane.Zones
}

// row is a variable with the names of the templates that use it.
type row struct {
	library.Variable
	users []string
}

// New returns the page. It reads nothing until it is entered.
func New(host pane.Host, options Options) *Variables {
	v := &Variables{keeper: keeper{Options: options, host: host}}
	v.reloaded = v.show
	return v
}

// Enter implements [pane.Page].
func (v *Variables) Enter() tea.Cmd { return v.reload() }

// Leave implements [pane.Guard].
func (v *Variables) Leave(then func() tea.Cmd) tea.Cmd {
	if v.editing == nil {
		return then()
	}
	return v.editing.Leave(then)
}

// show lists a fresh snapshot, and selects the variable that was just saved, if one was.
func (v *Variables) show(saved string, failure error) {
	v.failure = failure
	v.filter(v.collection)
	if saved != "" && !v.selectNamed(saved) {
		v.filter("")
		v.selectNamed(saved)
	}
}

// filter keeps the selection on its variable, or else on its row.
func (v *Variables) filter(collectionID string) {
	name, at := v.selected().Name, v.list.Selected()
	v.collection = collectionID
	collection := v.currentCollection()
	v.collection, v.rows = collection.ID, nil
	for _, variable := range v.snapshot.Globals() {
		if collection.ID == "" || slices.Contains(collection.VariableIDs, variable.ID) {
			v.rows = append(v.rows, row{variable, v.usersOf(variable.Name)})
		}
	}
	v.list.Reset(len(v.rows))
	if !v.selectNamed(name) {
		v.list.Select(at)
	}
}

func (v *Variables) usersOf(name string) (names []string) {
	for _, t := range v.snapshot.UsedBy(name) {
		names = append(names, t.Name)
	}
	return names
}

func (v *Variables) selectNamed(name string) bool {
	i := slices.IndexFunc(v.rows, func(r row) bool { return r.Name == name })
	v.list.Select(i)
	return i >= 0
}

// selected is the zero row while the list is empty.
func (v *Variables) selected() row {
	if len(v.rows) == 0 {
		return row{}
	}
	return v.rows[v.list.Selected()]
}

// Bindings implements [pane.Pane].
func (v *Variables) Bindings() []keys.Binding {
	switch {
	case v.snapshot == nil:
		return nil
	case v.editing != nil:
		return v.editing.Bindings()
	}
	return slices.Concat(v.variableBindings(), v.collectionBindings(), v.moves())
}

// Update implements [pane.Pane].
func (v *Variables) Update(msg tea.Msg) tea.Cmd {
	if _, mouse := msg.(tea.MouseMsg); mouse {
		return v.zones.Route(msg)
	}
	if v.editing != nil {
		return v.editing.Update(msg)
	}
	return nil
}
