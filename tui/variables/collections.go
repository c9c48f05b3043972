package variables

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/library"
	"battlelab/tui/keys"
	"battlelab/tui/widget/chips"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/form"
	"battlelab/tui/widget/text"
)

var (
	previousCollection = keys.Declare("variables.previous_collection", "Show the previous collection", "left", "h")
	nextCollection     = keys.Declare("variables.next_collection", "Show the next collection", "right", "l")
	newCollection      = keys.Declare("variables.new_collection", "New collection", "c")
	editCollection     = keys.Declare("variables.edit_collection", "Rename the collection or change its members", "r")
	deleteCollection   = keys.Declare("variables.delete_collection", "Delete the collection", "x")
)

// filterIndex is the current collection's place among the chips, of which the first is All.
func (v *Variables) filterIndex() int {
	return 1 + slices.IndexFunc(v.snapshot.Collections, func(c library.Collection) bool { return c.ID == v.collection })
}

// collectionAt is the zero collection for All.
func (v *Variables) collectionAt(chip int) library.Collection {
	if chip == 0 {
		return library.Collection{}
	}
	return v.snapshot.Collections[chip-1]
}

func (v *Variables) currentCollection() library.Collection { return v.collectionAt(v.filterIndex()) }

func (v *Variables) collectionBindings() []keys.Binding {
	count := len(v.snapshot.Collections) + 1
	step := func(n int) func() {
		return func() { v.filter(v.collectionAt((v.filterIndex() + n + count) % count).ID) }
	}
	none := keys.When(count == 1, "There are no collections; "+newCollection.Key()+" makes one")
	whyNotChange := func() string {
		if v.collection == "" {
			return "Show a collection first, with the " + nextCollection.Key() + " key"
		}
		return v.whyNotWrite()
	}
	return []keys.Binding{
		previousCollection.Call(step(-1)).Unless(none),
		nextCollection.Call(step(1)).Unless(none),
		newCollection.Call(func() { v.collect(library.Collection{}) }).Unless(v.whyNotCollect),
		editCollection.Call(func() { v.collect(v.currentCollection()) }).Unless(whyNotChange),
		deleteCollection.Call(v.askToDeleteCollection).Unless(whyNotChange),
	}
}

func (v *Variables) whyNotCollect() string {
	if v.snapshot.NeedsUpgrade() {
		return "Collections need shared variables; " + enable.Key() + " enables them"
	}
	return v.whyNotWrite()
}

func (v *Variables) askToDeleteCollection() {
	c := v.currentCollection()
	deletion := change{done: "Deleted the collection " + c.Name + ".", write: func() error { return v.Library.DeleteCollection(c) }}
	dialog.Ask(v.host, "Delete the collection "+v.line(c.Name)+"?", "Its variables stay.",
		dialog.Answer{Label: "Keep it"},
		dialog.Answer{Label: "Delete", Do: func() tea.Cmd { return v.apply(deletion) }})
}

// drawChips draws the filters on row y.
func (v *Variables) drawChips(width, y int) string {
	const longestName = 24
	hints := text.Hint(newCollection.Key(), "new collection")
	if v.collection != "" {
		hints = text.Join(text.Hint(editCollection.Key(), "edit"), text.Hint(deleteCollection.Key(), "delete"))
	}
	if len(v.snapshot.Collections) > 0 {
		hints = text.Join(text.Hint("←→", "filter"), hints)
	}
	if v.editing != nil || v.whyNotCollect() != "" || width < 3*longestName {
		hints = ""
	}
	row := chips.Row{Chips: []chips.Chip{{Name: "All", Count: len(v.snapshot.Globals())}}, Current: v.filterIndex()}
	for _, c := range v.snapshot.Collections {
		row.Chips = append(row.Chips, chips.Chip{Name: text.Cut(v.line(c.Name), longestName), Count: len(c.VariableIDs)})
	}
	row.Choose = func(i int) tea.Cmd {
		return v.Leave(func() tea.Cmd {
			v.filter(v.collectionAt(i).ID)
			return nil
		})
	}
	return row.View(width-text.Width(hints), &v.zones, y) + hints
}

// collector is the form for a collection's name and members.
type collector struct {
	keeper     *keeper
	collection library.Collection
	variables  []library.Variable
	name       entry
	members    *form.Checklist
	// were is the members at the start.
	were   []int
	fields *form.Form
}

// collect opens the form. The zero collection is a new one.
func (k *keeper) collect(collection library.Collection) {
	c := &collector{keeper: k, collection: collection, variables: k.snapshot.Globals(), name: k.lineEntry("Name", "", collection.Name, "")}
	var options []form.Option
	for i, variable := range c.variables {
		options = append(options, form.Option{Label: k.line(variable.Name), Note: typeName(variable)})
		if slices.Contains(collection.VariableIDs, variable.ID) {
			c.were = append(c.were, i)
		}
	}
	c.name.Required, c.members = true, form.NewChecklist(options, c.were...)
	members := &form.Field{Label: "Members", Help: "A collection only groups variables; it grants nothing."}
	if len(options) > 0 {
		members.Input = c.members
	}
	c.fields = form.New(&c.name.Field, members)
	title := "New collection"
	if collection.ID != "" {
		title = "Edit the collection " + k.line(collection.Name)
	}
	k.host.Open(&sheet{keeper: k, title: title, what: "the collection", content: c})
}

func (c *collector) form() *form.Form { return c.fields }

func (c *collector) focusOn(part library.Part) {
	if part == library.PartName {
		c.fields.Focus(0)
	}
}

func (c *collector) changed() bool {
	return c.name.input.changed() || !slices.Equal(c.members.Ticked(), c.were)
}

func (c *collector) save(from draft) tea.Cmd {
	edit := c.collection
	edit.Name, edit.VariableIDs = c.name.input.Value(), nil
	for _, i := range c.members.Ticked() {
		edit.VariableIDs = append(edit.VariableIDs, c.variables[i].ID)
	}
	return c.keeper.apply(change{draft: from, done: "Saved the collection " + edit.Name + ".", write: func() error {
		_, err := c.keeper.Library.SaveCollection(edit)
		return err
	}})
}
