package gallery

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/library"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/template"
	"battlelab/tui/widget/dialog"
)

var (
	use       = keys.Declare("gallery.use", "Use the template in a session", "enter", "u").Hint("use")
	create    = keys.Declare("gallery.new", "New template", "n").Hint("new")
	edit      = keys.Declare("gallery.edit", "Edit the template", "e").Hint("edit")
	duplicate = keys.Declare("gallery.duplicate", "Duplicate the template", "c").Hint("duplicate")
	remove    = keys.Declare("gallery.delete", "Delete the template", "d", "delete").Hint("delete")
	reread    = keys.Declare("gallery.reload", "Read the templates again", "r")

	search      = keys.Declare("gallery.search", "Search the templates", "/")
	toResults   = keys.Declare("gallery.results", "Go from the search to its results", "enter", "down").Hint("results")
	clearFilter = keys.Declare("gallery.clear", "Clear the search and the tag", "esc").Hint("clear")
	nextTag     = keys.Declare("gallery.next_tag", "Filter by the next tag", "tab").Hint("tag")
	previousTag = keys.Declare("gallery.previous_tag", "Filter by the previous tag", "shift+tab")

	left     = keys.Declare("gallery.left", "Select the previous card", "left", "h")
	right    = keys.Declare("gallery.right", "Select the next card", "right", "l")
	up       = keys.Declare("gallery.up", "Select the card above", "up", "k")
	down     = keys.Declare("gallery.down", "Select the card below", "down", "j")
	pageUp   = keys.Declare("gallery.page_up", "Move up a page of cards", "pgup")
	pageDown = keys.Declare("gallery.page_down", "Move down a page of cards", "pgdown")
	first    = keys.Declare("gallery.first", "Select the first card", "home")
	last     = keys.Declare("gallery.last", "Select the last card", "end")
)

// Bindings implements [pane.Pane].
func (g *Gallery) Bindings() []keys.Binding {
	if g.snapshot == nil {
		return nil
	}
	var bindings []keys.Binding
	if g.searching {
		bindings = append(bindings, toResults.Call(func() { g.searching = false }))
	} else {
		bindings = append(g.templateBindings(), g.gridBindings()...)
	}
	if g.searching || g.filtered() {
		bindings = append(bindings, g.uncovering(clearFilter, g.clearFilter))
	}
	if len(g.chips.all) > 1 {
		bindings = append(bindings,
			g.uncovering(nextTag, func() { g.chooseChip(g.chips.current + 1) }),
			g.uncovering(previousTag, func() { g.chooseChip(g.chips.current - 1) }),
		)
	}
	return bindings
}

// uncovering binds an action that may bring other cards on screen.
func (g *Gallery) uncovering(action *keys.Action, do func()) keys.Binding {
	return action.Do(func() tea.Cmd {
		do()
		return g.thumbnails.Fetch()
	})
}

func (g *Gallery) gridBindings() []keys.Binding {
	by := func(cards int) func() { return func() { g.grid.moveTo(g.grid.selected + cards) } }
	byRows := func(rows int) func() { return func() { g.grid.moveRows(rows) } }
	return []keys.Binding{
		g.uncovering(left, by(-1)), g.uncovering(right, by(1)),
		g.uncovering(up, byRows(-1)), g.uncovering(down, byRows(1)),
		g.uncovering(pageUp, byRows(-g.grid.rows)), g.uncovering(pageDown, byRows(g.grid.rows)),
		g.uncovering(first, by(-g.grid.cards)), g.uncovering(last, by(g.grid.cards)),
	}
}

func (g *Gallery) templateBindings() []keys.Binding {
	return []keys.Binding{
		use.Do(g.use).Unless(g.whyNotSelected),
		create.Do(func() tea.Cmd { return g.edit(library.Template{}) }).Unless(g.whyNotWritable),
		edit.Do(func() tea.Cmd { return g.edit(g.selected()) }).Unless(g.whyNotSelected),
		duplicate.Do(g.duplicate).Unless(g.whyNotSelected),
		remove.Call(g.askToDelete).Unless(g.whyNotSelected),
		search.Call(func() { g.searching = true }).Unless(keys.When(len(g.snapshot.Templates) == 0, "There are no templates to search")),
		reread.Do(g.Enter),
	}
}

func (g *Gallery) whyNotSelected() string {
	if len(g.matches) == 0 {
		return "No template is selected"
	}
	return ""
}

func (g *Gallery) whyNotWritable() string {
	if g.unwritable != nil {
		return g.unwritable.Error()
	}
	return ""
}

func (g *Gallery) use() tea.Cmd { return g.options.Use(g.selected()) }

func (g *Gallery) edit(t library.Template) tea.Cmd {
	return template.Edit(g.host, template.Options{
		Library: g.options.Library, Paths: g.options.Paths, Show: g.options.Show,
		Saved:    func(saved library.Template) tea.Cmd { return g.reload(saved.ID) },
		Outdated: g.Enter,
	}, t)
}

func (g *Gallery) duplicate() tea.Cmd {
	id := g.selected().ID
	work := func() (library.Template, error) { return g.options.Library.DuplicateTemplate(id) }
	return g.host.Hold(pane.Async(work, func(copied library.Template, err error) tea.Cmd {
		if err != nil {
			g.host.Fail(err)
			return g.reload(id)
		}
		return tea.Batch(g.reload(copied.ID), g.edit(copied))
	}))
}

func (g *Gallery) askToDelete() {
	t := g.selected()
	name := "“" + g.line(t.Name) + "”"
	work := func() (string, error) { return t.ID, g.options.Library.DeleteTemplate(t) }
	done := func(id string, err error) tea.Cmd {
		if err != nil {
			g.host.Fail(fmt.Errorf("%s was not deleted: %w", name, err))
		} else {
			g.host.Notify("Deleted " + name + ".")
		}
		return g.reload(id)
	}
	dialog.Ask(g.host, "Delete the template?", name+" will be gone from the library. This cannot be undone.",
		dialog.Answer{Label: "Keep it"},
		dialog.Answer{Label: "Delete", Do: func() tea.Cmd { return g.host.Hold(pane.Async(work, done)) }},
	)
}
