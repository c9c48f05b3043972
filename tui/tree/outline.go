// Package tree shows what runs below a session: as an outline that the rail draws under the
// session's row, and one child at a time in a dialog.
package tree

import (
	"slices"

	"battlelab/store/transcript"
)

type part struct {
	heading string
	takes   func(transcript.Child) bool
}

// parts are the outline's headings, in order. A child goes under the first that takes it, with all that runs below it.
var parts = []part{
	{"Supervisors", func(child transcript.Child) bool { return child.Kind == transcript.ChildSupervisor }},
	{"Agents", func(child transcript.Child) bool { return !child.Streams && !child.Kind.Crewed() }},
	{"Sessions", func(transcript.Child) bool { return true }},
}

// Key names a row of an outline, wherever it moves to. The zero value names none.
type Key struct {
	child string
	fold  bool
}

// KeyOf names a child's row.
func KeyOf(child string) Key { return Key{child: child} }

// Row is a child, or else the fold over those that had finished.
type Row struct {
	Child *transcript.Child
	// heading is set on the first row of a part.
	heading string
	depth   int
}

// Key is the row's name.
func (r Row) Key() Key {
	if r.Child == nil {
		return Key{fold: true}
	}
	return Key{child: r.Child.ID}
}

// Outline is one session's tree, from when it is opened until it is closed.
type Outline struct {
	// Away, if set, names the project that a session works in, or gives "" for the tree's own.
	Away func(project string) string

	children []transcript.Child
	// past has the children that had finished at the opening, and have had nothing at work in or below them since.
	past     map[string]bool
	unfolded bool

	rows   []Row
	places map[Key]int
}

// New opens a tree.
func New(children []transcript.Child) *Outline {
	o := &Outline{children: children, past: map[string]bool{}}
	for _, child := range children {
		o.past[child.ID] = true
	}
	o.arrange()
	return o
}

// Set brings the children up to date, and reports whether any has changed.
func (o *Outline) Set(children []transcript.Child) bool {
	if slices.Equal(o.children, children) {
		return false
	}
	o.children = children
	o.arrange()
	return true
}

// ToggleFold shows or hides the children that had finished.
func (o *Outline) ToggleFold() {
	o.unfolded = !o.unfolded
	o.arrange()
}

// Unfolded reports whether the children that had finished are shown.
func (o *Outline) Unfolded() bool { return o.unfolded }

// Rows lists the rows in order.
func (o *Outline) Rows() []Row { return o.rows }

// Index is a row's place in [Outline.Rows].
func (o *Outline) Index(key Key) (i int, shown bool) {
	i, shown = o.places[key]
	return i, shown
}

func (o *Outline) arrange() {
	below := byParent(o.children)
	o.revive(below, "")
	// The fold comes first, so that it stays under the pointer when it opens.
	if o.rows = nil; len(o.past) > 0 {
		o.rows = []Row{{}}
	}
	for i := range parts {
		first := len(o.rows)
		for _, child := range below[""] {
			if slices.IndexFunc(parts, func(p part) bool { return p.takes(*child) }) == i {
				o.list(below, child, 0)
			}
		}
		if first < len(o.rows) {
			o.rows[first].heading = parts[i].heading
		}
	}
	o.places = make(map[Key]int, len(o.rows))
	for i, row := range o.rows {
		o.places[row.Key()] = i
	}
}

// family has the children that run directly below each child, and below the session under "".
type family map[string][]*transcript.Child

func byParent(children []transcript.Child) family {
	below := make(family, len(children))
	for _, child := range children {
		below[child.ID] = nil
	}
	for i, child := range children {
		if _, known := below[child.Parent]; !known {
			child.Parent = ""
		}
		below[child.Parent] = append(below[child.Parent], &children[i])
	}
	return below
}

// revive takes what is not over out of the past, with all that it runs below. It reports whether any child of parent is present.
func (o *Outline) revive(below family, parent string) (present bool) {
	for _, child := range below[parent] {
		if child.ID != "" && o.revive(below, child.ID) || !child.Status.Finished() || child.NeedsYou {
			delete(o.past, child.ID)
		}
		present = present || !o.past[child.ID]
	}
	return present
}

func (o *Outline) list(below family, child *transcript.Child, depth int) {
	if child.ID == "" || o.past[child.ID] && !o.unfolded {
		return
	}
	o.rows = append(o.rows, Row{Child: child, depth: depth})
	for _, inner := range below[child.ID] {
		o.list(below, inner, depth+1)
	}
}
