// Package fleet has the dialogs that start a workflow and follow its run.
package fleet

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/assist"
	"battlelab/acp/crew/workflow"
	"battlelab/acp/session"
	"battlelab/store/config"
	"battlelab/tui/badge"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/text"
)

// Options is what the dialogs need of the workbench.
type Options struct {
	Host      pane.Host
	Assistant *assist.Assistant
	Runs      *workflow.Runs
	// Parent, which may be nil, is the session that a new run belongs to, and Dir where it works.
	Parent *session.Session
	Dir    string
	// Show brings a session on screen, and NeedsYou tells whether one waits for the user.
	Show     func(id string) tea.Cmd
	NeedsYou func(id string) bool
}

func (o Options) shown(raw string) string { return o.Assistant.Sessions.Redactor.Text(raw) }

func (o Options) line(raw string) string { return text.OneLine(o.shown(raw)) }

type menu struct {
	workflows []config.ListedWorkflow
	runs      []workflow.Run
}

// Pick lists the workflows to start, and below them the runs to open.
func (o Options) Pick() tea.Cmd {
	return pane.Fetch(o.Host, func() (m menu, err error) {
		if m.workflows, err = config.Workflows(o.Assistant.Sessions.Paths); err == nil {
			m.runs, err = o.Runs.All()
		}
		return m, err
	}, func(m menu) tea.Cmd {
		var items []dialog.Item
		for _, w := range m.workflows {
			item := dialog.Item{Label: o.line(w.Name), Note: o.line(w.Description), Do: func() tea.Cmd { return o.Start(w.Name) }}
			if w.Problem != nil {
				item.Right = theme.Bad.Render(theme.Failed + " has a mistake")
			}
			items = append(items, item)
		}
		for _, run := range m.runs {
			items = append(items, dialog.Item{
				Label: "Run of " + o.line(run.Workflow.Name), Note: run.Started.Local().Format("Jan 2 15:04"),
				Right: badge.Progress(run.State.Status()) + " " + o.line(run.Standing()), Do: func() tea.Cmd { return o.Open(run.ID) },
			})
		}
		dialog.Pick(o.Host, "Workflows", items, 0)
		return nil
	})
}

// Start asks for a workflow's inputs, and shows what will start before it does.
func (o Options) Start(name string) tea.Cmd {
	load := func() (config.Workflow, error) {
		return config.LoadWorkflow(o.Assistant.Sessions.Paths, strings.TrimSpace(name))
	}
	return o.Host.Hold(pane.Async(load, func(w config.Workflow, err error) tea.Cmd {
		if err != nil {
			o.tell(err)
			return nil
		}
		asking := newInputs(o, w)
		if len(w.Inputs) == 0 {
			return asking.review()
		}
		o.Host.Open(asking)
		return nil
	}))
}

func (o Options) tell(err error) {
	dialog.Tell(o.Host, "Workflow", theme.Failed+" "+o.shown(err.Error()))
}

// Cancel asks before it cancels a run.
func (o Options) Cancel(id string) {
	dialog.Ask(o.Host, "Cancel the run?", "The members at work are stopped. Sessions, answers and worktrees stay, and you can continue later.",
		dialog.Answer{Label: "Leave it"},
		dialog.Answer{Label: "Cancel the run", Do: func() tea.Cmd {
			return pane.Async(func() (string, error) { return id, o.Runs.Cancel(id) }, func(_ string, err error) tea.Cmd {
				if err != nil {
					o.Host.Fail(fmt.Errorf("the run was not cancelled: %w", err))
				}
				return nil
			})
		}})
}
