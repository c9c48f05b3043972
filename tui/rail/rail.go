// Package rail is the list of sessions, grouped by project.
package rail

import (
	"path/filepath"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/session"
	"battlelab/redact"
	"battlelab/store/transcript"
	"battlelab/tui/badge"
	"battlelab/tui/keys"
	"battlelab/tui/widget/list"
	"battlelab/tui/widget/text"
)

var (
	up    = keys.Declare("rail.up", "Select the session above", "up", "k")
	down  = keys.Declare("rail.down", "Select the session below", "down", "j")
	first = keys.Declare("rail.first", "Select the first session", "home", "g")
	last  = keys.Declare("rail.last", "Select the last session", "end", "G")
	open  = keys.Declare("rail.open", "Open the selected session", "enter").Hint("open")
)

// Row is what the rail keeps of a session.
type Row struct {
	ID, Title, Project, Mark string
	Badge                    badge.Badge
	Usage                    transcript.Usage
	active                   time.Time
}

// ProjectName is the short name of the row's project.
func (r *Row) ProjectName() string { return text.OneLine(redact.Clean(filepath.Base(r.Project))) }

// Rail is the pane.
type Rail struct {
	open func(id string) tea.Cmd
	byID map[string]*Row
	// rows is in the order shown, once sorted.
	rows   []*Row
	sorted bool

	selected, current string
	focused           bool
	// top is the first row on screen, and lines has the row that each line of the screen belongs to.
	top   int
	lines []*Row
	// reveal is set when the selection has moved and may be off screen.
	reveal bool
}

// New returns an empty rail. It calls open with the id of a session that the user opens.
func New(open func(id string) tea.Cmd) *Rail { return &Rail{open: open, byID: map[string]*Row{}} }

// Set adds a session or brings it up to date.
func (r *Rail) Set(status session.Status, unread bool) {
	row := r.byID[status.ID]
	if row == nil {
		row = &Row{}
		r.byID[status.ID], r.rows = row, append(r.rows, row)
	}
	r.sorted = r.sorted && row.active.Equal(status.Active)
	*row = Row{
		ID: status.ID, Title: status.Name(), Project: status.Project, Mark: status.Harness.Mark,
		Badge: badge.Of(status, unread), Usage: status.Usage, active: status.Active,
	}
}

// Rows lists the sessions as shown: the project with the latest activity first, and in each the latest first.
func (r *Rail) Rows() []*Row {
	if r.sorted {
		return r.rows
	}
	slices.SortStableFunc(r.rows, func(a, b *Row) int { return b.active.Compare(a.active) })
	var projects []string
	groups := map[string][]*Row{}
	for _, row := range r.rows {
		if groups[row.Project] == nil {
			projects = append(projects, row.Project)
		}
		groups[row.Project] = append(groups[row.Project], row)
	}
	r.rows = r.rows[:0]
	for _, project := range projects {
		r.rows = append(r.rows, groups[project]...)
	}
	r.sorted = true
	return r.rows
}

// SetCurrent marks the session that is on screen, and selects it.
func (r *Rail) SetCurrent(id string) { r.current, r.selected, r.reveal = id, id, true }

// SetFocused says whether keys come here.
func (r *Rail) SetFocused(focused bool) { r.focused = focused }

func (r *Rail) index() int { return max(slices.Index(r.Rows(), r.byID[r.selected]), 0) }

func (r *Rail) move(by int) func() {
	return func() {
		if rows := r.Rows(); len(rows) > 0 {
			r.selected, r.reveal = rows[max(min(r.index()+by, len(rows)-1), 0)].ID, true
		}
	}
}

// Bindings implements [pane.Pane].
func (r *Rail) Bindings() []keys.Binding {
	if len(r.rows) == 0 {
		return nil
	}
	return []keys.Binding{
		open.Do(func() tea.Cmd { return r.open(r.Rows()[r.index()].ID) }),
		up.Call(r.move(-1)), down.Call(r.move(1)), first.Call(r.move(-len(r.rows))), last.Call(r.move(len(r.rows))),
	}
}

// Update implements [pane.Pane].
func (r *Rail) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.MouseWheelMsg:
		r.top = max(min(r.top+list.Wheel(msg), len(r.rows)-1), 0)
	case tea.MouseClickMsg:
		if msg.Y < len(r.lines) && r.lines[msg.Y] != nil {
			return r.open(r.lines[msg.Y].ID)
		}
	}
	return nil
}
