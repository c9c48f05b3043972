package desk

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/tui/fleet"
	"battlelab/tui/keys"
)

var startWorkflow = keys.Declare("workflow.pick", "Start a workflow, or open a run").Slash("workflow")

func (d *Desk) workflowBindings() []keys.Binding {
	return []keys.Binding{startWorkflow.Do(func() tea.Cmd { return d.fleet().Pick() }).
		With(func(name string) (tea.Cmd, error) { return d.fleet().Start(name), nil })}
}

func (d *Desk) fleet() fleet.Options {
	o := fleet.Options{
		Host: d.Host, Assistant: d.Assistant, Runs: d.Crew.Workflows, Dir: d.dir, Show: d.Open,
		NeedsYou: func(id string) bool { return d.tabs[id] != nil && NeedsYou(d.tabs[id]) },
	}
	if d.current != nil {
		o.Parent, o.Dir = d.current.Session, d.current.Status.Dir
	}
	return o
}

// openRun and stopRun act on a workflow run's row in a tree, by the row's id.
func (d *Desk) openRun(id string) tea.Cmd { return d.fleet().Open(id) }

func (d *Desk) stopRun(id string) tea.Cmd {
	d.fleet().Cancel(id)
	return nil
}
