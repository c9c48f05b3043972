package tab

import (
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/session"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/tree"
)

// ShowTree is bound by the page, which has the rail.
var ShowTree = keys.Declare("session.tree", "Tree of what runs below it", "prefix g").Slash("tree")

// NextWaiting is the page's too.
var NextWaiting = keys.Declare("desk.next_waiting", "Next session that needs you", "prefix a")

// Below opens and stops the session's children.
func (t *Tab) Below() tree.Source {
	return tree.Source{
		Host: t.Host, Status: &t.Status, Stop: t.Session.StopChild,
		Follow: func(child string) func(context.Context) (session.ChildUpdate, error) {
			return t.Session.View(child).Next
		},
		StopSupervisor: func(id string) tea.Cmd {
			return pane.Attempt(t.Host, func() error { return t.Crew.Supervisors.Stop(t.Session, id) }, nil)
		},
		Answer: func() tea.Cmd {
			if t.card != nil {
				t.SetFocus(Request)
			} else if t.onTerminal() {
				t.SetFocus(Conversation)
			}
			return nil
		},
	}
}

// heard is the last sign of life from the harness, or from an agent that reports only to its files.
func (t *Tab) heard() time.Time {
	last := t.Status.Heard
	for _, child := range t.Status.Tree {
		if child.Kind.Crewed() && child.Awaited() && child.Running() {
			return time.Now() // its own tab says if it is silent
		}
		if child.Awaited() && child.Heard.After(last) {
			last = child.Heard
		}
	}
	return last
}
