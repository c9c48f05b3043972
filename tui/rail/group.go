package rail

import (
	"iter"
	"math"
	"slices"
	"sort"

	"battlelab/redact"
	"battlelab/tui/tree"
	"battlelab/tui/widget/text"
)

// timeline keeps rows newest first. Rows that were added wait at the end until it is next read.
type timeline struct {
	rows    []*Row
	ordered int
}

func (t *timeline) add(row *Row) { t.rows = append(t.rows, row) }

func (t *timeline) remove(row *Row) {
	if i := slices.Index(t.rows, row); i >= 0 {
		if t.rows = slices.Delete(t.rows, i, i+1); i < t.ordered {
			t.ordered--
		}
	}
}

func (t *timeline) read() []*Row {
	const worthSorting = 200
	if len(t.rows)-t.ordered > worthSorting {
		slices.SortFunc(t.rows, newestFirst)
		t.ordered = len(t.rows)
	}
	for ; t.ordered < len(t.rows); t.ordered++ {
		row := t.rows[t.ordered]
		i, _ := slices.BinarySearchFunc(t.rows[:t.ordered], row, newestFirst)
		copy(t.rows[i+1:], t.rows[i:t.ordered])
		t.rows[i] = row
	}
	return t.rows
}

// sessions is some of a project's rows.
type sessions struct{ kept, archived, nested timeline }

func (s *sessions) place(row *Row) *timeline {
	if row.Archived {
		return &s.archived
	}
	if row.nested {
		return &s.nested
	}
	return &s.kept
}

// group is a project.
type group struct {
	dir string
	// ends counts the projects whose path ends in each way. All groups share it.
	ends map[string]int
	// matching is kept only while there is a filter.
	all, matching sessions
	unfolded      bool
	// learningOpen is set while the Self-learning fold is unfolded.
	learningOpen bool

	// The rest is set by arrange.
	pin    int
	active int64
	// start is the place of the group's first item in the rail.
	start          int
	kept, archived []*Row
	// older counts the archived rows that the fold does not reach.
	older int
	// branches is in the order shown.
	branches []branch
	// learning is nil where the group has no Self-learning fold.
	learning *learning
}

const unpinned = math.MaxInt

// pathEnds yields "shop", "src/shop" and "/src/shop".
func pathEnds(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := len(dir) - 1; i > 0; i-- {
			if dir[i-1] == '/' && !yield(dir[i:]) {
				return
			}
		}
		yield(dir)
	}
}

func (g *group) end() string {
	for end := range pathEnds(g.dir) {
		if g.ends[end] <= 1 {
			return end
		}
	}
	return g.dir
}

func (g *group) name() string { return text.OneLine(redact.Clean(g.end())) }

// arrange works out what the group shows. Archived rows show back to oldest, in Unix milliseconds.
func (g *group) arrange(filtered bool, oldest int64) {
	shown := &g.all
	if filtered {
		shown = &g.matching
	}
	archived := shown.archived.read()
	reach := sort.Search(len(archived), func(i int) bool { return archived[i].active < oldest })
	g.kept, g.archived, g.older = shown.kept.read(), archived[:reach], len(archived)-reach

	// Archiving a project's last session leaves the project where it was.
	g.active = math.MinInt64
	for _, rows := range [][]*Row{g.all.kept.read(), g.all.archived.read()} {
		if len(rows) > 0 {
			g.active = max(g.active, rows[0].active)
		}
	}
}

// item is something that can be selected: a session or a row of its tree, or with no row a fold or a pass.
type item struct {
	group *group
	row   *Row
	twig  tree.Key
	// learning is set for the Self-learning fold, and for a pass in it.
	learning bool
	pass     PassID
}

// slots counts the sessions on show, and the Archived fold. A project with nothing but old archives is left to the Logbook, unless it is pinned.
func (g *group) slots() int {
	switch {
	case len(g.archived) == 0 && (g.older == 0 || len(g.kept) == 0 && g.pin == unpinned):
		return len(g.kept)
	case g.unfolded:
		return len(g.kept) + 1 + len(g.archived)
	}
	return len(g.kept) + 1
}

func (g *group) inSlot(i int) item {
	switch fold := len(g.kept); {
	case i < fold:
		return item{group: g, row: g.kept[i]}
	case i > fold:
		return item{group: g, row: g.archived[i-fold-1]}
	}
	return item{group: g}
}

// slotOf is the slot of a row, or for nil of the fold.
func (g *group) slotOf(row *Row) (i int, shown bool) {
	switch {
	case row == nil:
		i, shown = len(g.kept), true
	case row.Archived:
		i, shown = slices.BinarySearchFunc(g.archived, row, newestFirst)
		i += len(g.kept) + 1
	default:
		i, shown = slices.BinarySearchFunc(g.kept, row, newestFirst)
	}
	return i, shown && i < g.slots()
}
