package rail

import (
	"slices"

	"battlelab/tui/tree"
)

// nests reports whether a session is listed in its parent's tree alone.
func (r *Rail) nests(row *Row) bool {
	parent := r.byID[row.parent]
	return parent != nil && !parent.Archived && parent.below > 0 && !row.Archived && parent.group == row.group
}

// renest follows a change to a session that may have children.
func (r *Rail) renest(id string) {
	for _, child := range r.children[id] {
		if child.nested != r.nests(child) {
			r.unfile(child)
			r.file(child)
		}
	}
}

func (r *Rail) disown(row *Row) {
	if row.parent != "" {
		r.children[row.parent] = slices.DeleteFunc(r.children[row.parent], func(other *Row) bool { return other == row })
	}
}

// Listed is the id of the row that shows a session: its own, or the one whose tree it is in.
func (r *Rail) Listed(id string) string {
	for row := r.byID[id]; row != nil && row.nested; row = r.byID[id] {
		id = row.parent
	}
	return id
}

// itemOf is a session's row, or else its row in a tree, which gives way to the tree's own while that is closed.
func (r *Rail) itemOf(row *Row) item {
	if !row.nested {
		return item{row: row}
	}
	return item{row: r.byID[r.Listed(row.ID)], twig: tree.KeyOf(row.ID)}
}

// isCurrent reports whether an item stands for the session on screen.
func (r *Rail) isCurrent(it item) bool {
	if it.row == nil {
		return false
	}
	current := r.byID[r.current]
	if twig, inTree := it.treeRow(); inTree {
		return current != nil && current.nested && twig.Child != nil && twig.Child.Session == r.current
	}
	return it.row.ID == r.Listed(r.current) && (it.row == current || it.row.tree == nil)
}
