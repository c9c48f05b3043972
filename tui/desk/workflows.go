package desk

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/tui/keys"
)

func (d *Desk) workflowBindings() []keys.Binding { return nil }

// openRun and stopRun act on a workflow run's row in a tree, by the row's id.
func (d *Desk) openRun(string) tea.Cmd { return nil }

func (d *Desk) stopRun(string) tea.Cmd { return nil }
