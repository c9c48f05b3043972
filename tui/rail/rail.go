// Package rail is the list of sessions, grouped by project and then by day.
package rail

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/session"
	"battlelab/tui/keys"
	"battlelab/tui/tree"
	"battlelab/tui/widget/editor"
)

// Options connects a rail to its page.
type Options struct {
	// ArchiveDays is how many days before today the Archived folds reach.
	ArchiveDays int
	// Now is the time in the zone whose days count. The default is [time.Now].
	Now  func() time.Time
	Open func(id string) tea.Cmd
	// Actions, if set, gives the page's keys for the selected session. Plain letters belong to the filter.
	Actions func(row *Row) []keys.Binding
	// Pin stores the user's choice, which comes back through [Rail.SetPinned].
	Pin func(project string, pinned bool) tea.Cmd
	// Tree loads a session whose pill was pressed, and calls [Rail.OpenTree]. Below then acts on its children.
	Tree  func(id string) tea.Cmd
	Below func(id string) tree.Source
}

// Rail is the pane.
type Rail struct {
	options Options
	byID    map[string]*Row
	// children has the rows that name each id as their parent.
	children map[string][]*Row
	projects map[string]*group
	ends     map[string]int
	pinned   []string
	filter   *editor.Editor
	words    []string
	// opened has the rows whose trees are open.
	opened []*Row
	// learnt is by project. learns is set while some kit has self-learning on.
	learnt   map[string]*learning
	learns   bool
	learn    func(project string) tea.Cmd
	openPass func(project string, pass PassID) tea.Cmd

	// groups is in the order shown, and items counts what they show, while arranged is set and the day is still today.
	groups   []*group
	items    int
	arranged bool
	today    time.Time

	current string
	focused bool
	// cursor is the place of the selected item. If that goes out of sight, whatever takes its place is selected.
	selected item
	cursor   int
	// top is the first item on screen. It follows the selection unless the wheel has scrolled away.
	top, height int
	scrolled    bool
	// reveal is set until the tree that has just opened is brought on screen.
	reveal bool
	// lines has the item that each line of the screen belongs to, and pills covers the pills.
	lines []item
	pills []pill
}

// New returns an empty rail.
func New(options Options) *Rail {
	if options.Now == nil {
		options.Now = time.Now
	}
	const longestFilter, likelyHeight = 200, 50
	return &Rail{
		options: options, byID: map[string]*Row{}, children: map[string][]*Row{}, projects: map[string]*group{}, ends: map[string]int{},
		filter: editor.New(editor.Options{SingleLine: true, Limit: longestFilter}), height: likelyHeight,
	}
}

// Set adds a session or brings it up to date.
func (r *Rail) Set(status session.Status, unread bool) {
	row, next := r.byID[status.ID], rowOf(&status, unread, r.groupOf(status.Project))
	if row != nil && row.tree != nil {
		if next.tree = row.tree; next.tree.Set(status.Tree) {
			r.arranged = false
		}
	}
	defer r.renest(status.ID)
	switch {
	case row == nil:
		if row = new(Row); next.parent != "" {
			r.children[next.parent] = append(r.children[next.parent], row)
		}
		if r.byID[status.ID] = row; status.ID == r.current {
			r.selected = item{row: row}
		}
	case row.group == next.group && row.active == next.active && row.Archived == next.Archived && row.Title == next.Title:
		next.nested = row.nested
		*row = next
		return
	default:
		r.unfile(row)
	}
	*row = next
	r.file(row)
}

// Remove drops a session.
func (r *Rail) Remove(id string) {
	row := r.byID[id]
	if row == nil {
		return
	}
	r.CloseTree(id)
	delete(r.byID, id)
	r.unfile(row)
	r.disown(row)
	r.renest(id)
	if g := row.group; len(g.all.kept.rows)+len(g.all.archived.rows) == 0 {
		delete(r.projects, g.dir)
		r.groups = slices.DeleteFunc(r.groups, func(other *group) bool { return other == g })
		for end := range pathEnds(g.dir) {
			r.ends[end]--
		}
	}
	if r.selected.row == row || r.selected.group == row.group && r.projects[row.Project] == nil {
		r.selected = item{}
	}
}

func (r *Rail) groupOf(dir string) *group {
	g := r.projects[dir]
	if g == nil {
		g = &group{dir: dir, ends: r.ends}
		r.projects[dir], r.groups = g, append(r.groups, g)
		for end := range pathEnds(dir) {
			r.ends[end]++
		}
	}
	return g
}

func (r *Rail) file(row *Row) {
	row.nested = r.nests(row)
	row.group.all.place(row).add(row)
	r.sift(row)
	r.arranged = false
}

func (r *Rail) unfile(row *Row) {
	row.group.all.place(row).remove(row)
	row.group.matching.place(row).remove(row)
	r.arranged = false
}

func (r *Rail) filtered() bool { return len(r.words) > 0 }

func (r *Rail) sift(row *Row) {
	if r.filtered() && row.matches(r.words) {
		row.group.matching.place(row).add(row)
	}
}

// refilter follows a change to the filter's text. A new filter selects its first match.
func (r *Rail) refilter() {
	words := strings.Fields(strings.ToLower(r.filter.Text()))
	if slices.Equal(words, r.words) {
		return
	}
	if r.words, r.arranged, r.scrolled = words, false, false; r.filtered() {
		r.selected, r.cursor = item{}, 0
	}
	for _, g := range r.groups {
		g.matching = sessions{}
		for _, row := range slices.Concat(g.all.kept.read(), g.all.archived.read()) {
			r.sift(row)
		}
	}
}

// ClearFilter shows every session again.
func (r *Rail) ClearFilter() {
	r.filter.Reset("")
	r.refilter()
}

// SetPinned puts projects on top, in the order given.
func (r *Rail) SetPinned(projects []string) { r.pinned, r.arranged = slices.Clone(projects), false }

// Row is a session's row, or nil.
func (r *Rail) Row(id string) *Row { return r.byID[id] }

// Rows lists the sessions that are not archived, in the rail's order, whatever the filter.
// Those that are only in a tree come last in their project.
func (r *Rail) Rows() []*Row {
	r.arrange()
	rows := make([]*Row, 0, len(r.byID))
	for _, g := range r.groups {
		rows = append(append(rows, g.all.kept.read()...), g.all.nested.read()...)
	}
	return rows
}

// SetCurrent marks the session that is on screen, and selects it. Going to another session ends the filter.
func (r *Rail) SetCurrent(id string) {
	if id != r.current {
		r.ClearFilter()
	}
	if r.current = id; r.byID[id] != nil {
		r.selected, r.scrolled = r.itemOf(r.byID[id]), false
	}
}

// SetFocused says whether keys come here.
func (r *Rail) SetFocused(focused bool) { r.focused = focused }

// arrange orders the groups, if anything has moved. Its cost follows the number of projects, not of sessions.
func (r *Rail) arrange() {
	today := dayOf(r.options.Now())
	if r.arranged && today.Equal(r.today) {
		return
	}
	r.arranged, r.today = true, today
	oldest := dayAfter(today, -r.options.ArchiveDays).UnixMilli()
	for _, g := range r.groups {
		if g.pin = slices.Index(r.pinned, g.dir); g.pin < 0 {
			g.pin = unpinned
		}
		g.arrange(r.filtered(), oldest)
		g.graft(r.opened)
		g.learning = r.learningOf(g)
	}
	slices.SortFunc(r.groups, func(a, b *group) int {
		if order := cmp.Or(cmp.Compare(a.pin, b.pin), cmp.Compare(b.active, a.active)); order != 0 {
			return order
		}
		return strings.Compare(a.dir, b.dir)
	})
	r.items = 0
	for _, g := range r.groups {
		g.start, r.items = r.items, r.items+g.len()
	}
}

// at is the item at a place in the arranged rail.
func (r *Rail) at(place int) item {
	g := r.groups[sort.Search(len(r.groups), func(i int) bool { return r.groups[i].start > place })-1]
	it, _ := g.at(place - g.start)
	return it
}

// settle arranges the rail and finds the selection in it.
func (r *Rail) settle() {
	r.arrange()
	g := r.selected.group
	if r.selected.row != nil {
		g = r.selected.row.group
	}
	if g != nil {
		if i, shown := g.index(r.selected); shown {
			r.cursor = g.start + i
		}
	}
	r.choose(r.cursor)
}

// choose selects the item at a place, or as near to it as there is one.
func (r *Rail) choose(place int) {
	if r.items > 0 {
		r.cursor = max(min(place, r.items-1), 0)
		r.selected = r.at(r.cursor)
	}
}
