package rail

import (
	"cmp"
	"strings"
	"time"

	"battlelab/acp/session"
	"battlelab/tui/badge"
	"battlelab/tui/tree"
)

// Row is what the rail keeps of a session.
type Row struct {
	ID, Title, Project, Mark string
	// Glyph is styled, and one cell wide.
	Glyph string
	Badge badge.Badge
	State session.State
	// Elsewhere is set while the session is live in another window.
	Archived, WasLive, Elsewhere bool

	// below counts the children, and tree is set while they are shown.
	below               int32
	runningBelow, draft bool
	tree                *tree.Outline
	// nested is set while the session is listed in its parent's tree alone.
	nested bool
	// asker names the session below that needs the user.
	parent, asker string
	// context is a percentage, or negative where it is unknown.
	context int8
	// tag is the worktree's branch, or else the loadout.
	harness, tag string
	// active and since are Unix milliseconds. since is when the row's clock started.
	active, since int64
	group         *group
}

func rowOf(status *session.Status, unread bool, g *group) Row {
	row := Row{
		ID: status.ID, Title: status.Name(), Project: g.dir, Mark: status.Harness.Mark,
		Glyph: badge.Glyph(*status), Badge: badge.Of(*status, unread), State: status.State,
		Archived: status.Archived, WasLive: status.WasLive, Elsewhere: status.Elsewhere != nil,
		draft: status.HasDraft, context: -1, harness: status.Harness.Name, tag: cmp.Or(strings.TrimPrefix(status.Branch, "battlelab/"), status.Loadout),
		active: status.Active.UnixMilli(), since: status.Active.UnixMilli(), group: g,
		below: int32(status.Below), runningBelow: status.RunningBelow > 0, parent: status.Parent,
	}
	if status.Asker.ID != "" && !status.AsksItself {
		row.asker = session.ChildName(status.Asker)
	}
	if status.Usage.Used > 0 && status.Usage.Size > 0 {
		row.context = int8(status.Usage.Percent())
	}
	if status.State.Busy() && !status.Since.IsZero() {
		row.since = status.Since.UnixMilli()
	}
	return row
}

// ProjectName is the shortest end of the project's path that no other project shares.
func (r *Row) ProjectName() string { return r.group.name() }

func (r *Row) pill() string { return badge.Pill(int(r.below), r.runningBelow) }

func (r *Row) day(zone *time.Location) time.Time { return dayOf(time.UnixMilli(r.active).In(zone)) }

// matches reports whether each of some lower-case words is in the row's title, project or harness.
func (r *Row) matches(words []string) bool {
	has := func(s, word string) bool { return strings.Contains(strings.ToLower(s), word) }
	for _, word := range words {
		if !has(r.Title, word) && !has(r.group.end(), word) && !has(r.harness, word) && !strings.EqualFold(r.Mark, word) {
			return false
		}
	}
	return true
}

func newestFirst(a, b *Row) int {
	if a.active == b.active {
		return strings.Compare(a.ID, b.ID)
	}
	return cmp.Compare(b.active, a.active)
}
