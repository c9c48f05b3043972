package desk

import (
	"cmp"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/session"
	"battlelab/tui/keys"
	"battlelab/tui/tab"
	"battlelab/tui/tree"
)

func (d *Desk) openTree(id string) tea.Cmd {
	return d.with(id, func(s *session.Session) tea.Cmd {
		d.rail.OpenTree(d.tabOf(s).Status)
		return nil
	})
}

// below is for a session whose tree is open, and which therefore has a tab.
func (d *Desk) below(id string) tree.Source {
	source := d.tabs[id].Below()
	answer := source.Answer
	source.Answer = func() tea.Cmd { return d.openThen(id, answer) }
	source.Supervisor = func(child string) tea.Cmd { return d.showSupervisor(id, child) }
	source.Session, source.Run, source.StopRun = d.Open, d.openRun, d.stopRun
	return source
}

// treeBinding opens the tree of the session on screen and takes the keys there, or closes it and brings them back.
func (d *Desk) treeBinding() keys.Binding {
	t := d.current
	// A child with no row of its own is in another session's tree.
	top := cmp.Or(d.tabs[d.rail.Listed(t.Status.ID)], t)
	return tab.ShowTree.Call(func() {
		if d.rail.CloseTree(top.Status.ID) {
			t.Arrive()
			return
		}
		d.rail.ClearFilter()
		d.rail.OpenTree(top.Status)
		t.SetFocus(tab.Elsewhere)
	}).Unless(keys.When(top.Status.Below == 0, "Nothing has run below this session"))
}
