package rail

import (
	"cmp"
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/session"
	"battlelab/tui/keys"
	"battlelab/tui/tree"
)

var (
	openTree  = keys.Declare("rail.open_tree", "Open the selected session's tree", "right").Hint("tree")
	closeTree = keys.Declare("rail.close_tree", "Close the selected session's tree", "left").Hint("close tree")
)

// OpenTree shows what runs below a session, under its row.
func (r *Rail) OpenTree(status session.Status) {
	if row := r.byID[status.ID]; row != nil && row.tree == nil {
		row.tree, r.arranged = tree.New(status.Tree), false
		row.tree.Away = func(project string) string { return r.away(row, project) }
		r.opened = append(r.opened, row)
		r.selected, r.scrolled, r.reveal = item{group: row.group, row: row}, false, true
		if r.current != row.ID && r.Listed(r.current) == row.ID {
			r.selected.twig = tree.KeyOf(r.current)
		}
		if row.Archived {
			row.group.unfolded = true
		}
	}
}

// away names a project, unless it is a row's own.
func (r *Rail) away(row *Row, project string) string {
	if project == row.Project {
		return ""
	}
	return cmp.Or(r.projects[project], &group{dir: project}).name()
}

// CloseTree reports whether a session's tree was open.
func (r *Rail) CloseTree(id string) bool {
	row := r.byID[id]
	if row == nil || row.tree == nil {
		return false
	}
	row.tree, r.arranged = nil, false
	r.opened = slices.DeleteFunc(r.opened, func(other *Row) bool { return other == row })
	if r.selected.row == row {
		r.selected.twig = tree.Key{}
	}
	return true
}

func (r *Rail) toggleTree(row *Row) tea.Cmd {
	if r.CloseTree(row.ID) {
		return nil
	}
	return r.options.Tree(row.ID)
}

func (r *Rail) treeBindings(row *Row) []keys.Binding {
	toggle := func() tea.Cmd { return r.toggleTree(row) }
	switch {
	case row == nil || row.below == 0:
		return nil
	case row.tree == nil:
		return []keys.Binding{openTree.Do(toggle)}
	}
	return []keys.Binding{closeTree.Do(toggle)}
}

// branch is an open tree, and the slot of its session in the group.
type branch struct {
	slot int
	*tree.Outline
}

// graft finds the open trees that the group shows.
func (g *group) graft(opened []*Row) {
	g.branches = nil
	for _, row := range opened {
		if slot, shown := g.slotOf(row); shown && row.group == g {
			g.branches = append(g.branches, branch{slot, row.tree})
		}
	}
	slices.SortFunc(g.branches, func(a, b branch) int { return a.slot - b.slot })
}

// placeOf is the place in the group of a slot, counting the rows of the trees above it.
func (g *group) placeOf(slot int) int {
	place := slot
	for _, b := range g.branches {
		if b.slot < slot {
			place += len(b.Rows())
		}
	}
	return place
}

// len is the number of items on show.
func (g *group) len() int { return g.placeOf(g.slots()) + g.learningSlots() }

// at is the item at a place in the group, and the slot that it is in or under.
func (g *group) at(place int) (it item, slot int) {
	if i := place - g.placeOf(g.slots()); i >= 0 {
		return g.inLearning(i), g.slots() + i
	}
	for _, b := range g.branches {
		if place <= b.slot {
			break
		}
		if i := place - b.slot - 1; i < len(b.Rows()) {
			it = g.inSlot(b.slot)
			it.twig = b.Rows()[i].Key()
			return it, b.slot
		}
		place -= len(b.Rows())
	}
	return g.inSlot(place), place
}

// index is the place in the group of an item. A row that has left its tree gives way to its session's.
func (g *group) index(it item) (place int, shown bool) {
	if it.learning {
		i := g.learningSlotOf(it.pass)
		return g.placeOf(g.slots()) + i, i < g.learningSlots()
	}
	slot, shown := g.slotOf(it.row)
	if i, found := it.twigIndex(); found {
		return g.placeOf(slot) + 1 + i, shown
	}
	return g.placeOf(slot), shown
}

func (it item) twigIndex() (i int, found bool) {
	if it.row == nil || it.row.tree == nil {
		return 0, false
	}
	return it.row.tree.Index(it.twig)
}

// treeRow is the row of a tree that the item is, if it is one.
func (it item) treeRow() (row tree.Row, found bool) {
	if i, found := it.twigIndex(); found {
		return it.row.tree.Rows()[i], true
	}
	return row, false
}
