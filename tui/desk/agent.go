package desk

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/tui/agent"
	"battlelab/tui/tab"
)

// supervised shows a supervisor that has just started, where that hides nothing.
func (d *Desk) supervised() {
	if !d.narrow {
		d.chooseSide(d.sideIndex(tab.ShowAgent))
	}
}

func (d *Desk) showSupervisor(session, id string) tea.Cmd {
	return d.openThen(session, func() tea.Cmd {
		d.enterSide(d.sideIndex(tab.ShowAgent))
		if shown, ok := d.sidePane().(*agent.Pane); ok {
			shown.Choose(id)
		}
		return nil
	})
}
