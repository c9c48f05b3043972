package desk

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/crew/delegate"
	"battlelab/acp/session"
	"battlelab/store/transcript"
	"battlelab/tui/errand"
	"battlelab/tui/keys"
	"battlelab/tui/tab"
)

func (d *Desk) delegateBindings() []keys.Binding {
	if d.current == nil {
		return nil
	}
	return errand.Commands(d.current)
}

// recoverAnswers takes up the answers that an earlier process was waiting for, each time that their delegate moves.
func (d *Desk) recoverAnswers(t *tab.Tab) tea.Cmd {
	var cmds []tea.Cmd
	for _, row := range t.Status.Tree {
		if delegate.Unclaimed(row) && t.Status.Elsewhere == nil && d.recovered[row.ID] != row.Status {
			d.recovered[row.ID] = row.Status
			cmds = append(cmds, func() tea.Msg {
				d.Crew.Delegates.Recover(t.Session, row.ID)
				return nil
			})
		}
	}
	return tea.Batch(cmds...)
}

// answersParent reports whether a session is a delegate, whose end is its parent's news.
func (d *Desk) answersParent(status session.Status) bool {
	parent := d.tabs[status.Parent]
	return parent != nil && slices.ContainsFunc(parent.Status.Tree, func(row transcript.Child) bool {
		return row.ID == status.ID && row.Kind == transcript.ChildDelegate
	})
}
