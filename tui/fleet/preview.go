package fleet

import (
	"context"
	"fmt"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/assist"
	"battlelab/acp/crew/workflow"
	"battlelab/tui/consult"
	"battlelab/tui/keys"
	"battlelab/tui/loadout"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/pager"
	"battlelab/tui/widget/text"
)

const dialogWidth = 90

var (
	start    = keys.Declare("workflow.start", "Start the workflow", "enter").Hint("start")
	readOn   = keys.Declare("workflow.read_on", "Scroll the plan or answer down", "pgdown")
	readBack = keys.Declare("workflow.read_back", "Scroll the plan or answer up", "pgup")
)

// preview shows what a plan will start.
type preview struct {
	Options
	plan  workflow.Plan
	form  pane.Dialog
	pager pager.Pager
}

func (p *preview) Title() string { return "Start " + p.line(p.plan.Run.Workflow.Name) + "?" }

func (p *preview) Size() (width, height int) { return dialogWidth, 30 }

func (p *preview) Bindings() []keys.Binding {
	return []keys.Binding{start.Do(p.start), dialog.Closing(p.Host, p).Hinted("back"), readOn.Call(p.pager.Down), readBack.Call(p.pager.Up)}
}

func (p *preview) start() tea.Cmd {
	plan := func() (workflow.Plan, error) { return p.plan, nil }
	return p.launch(plan, func(run workflow.Run) tea.Cmd {
		p.Host.Close(p)
		p.Host.Close(p.form)
		return tea.Batch(p.Show(run.Session), p.Open(run.ID))
	})
}

func (o Options) launch(plan func() (workflow.Plan, error), done func(workflow.Run) tea.Cmd) tea.Cmd {
	return consult.Run(o.Host, o.Assistant, "Workflow", func(ctx context.Context) (workflow.Run, error) {
		assist.Report(ctx, "Checking each member's harness")
		p, err := plan()
		if err != nil {
			return workflow.Run{}, err
		}
		return o.Runs.Start(ctx, p, o.Parent)
	}, done)
}

func (p *preview) Update(msg tea.Msg) tea.Cmd {
	if wheel, ok := msg.(tea.MouseWheelMsg); ok {
		p.pager.Wheel(wheel)
	}
	return nil
}

func (p *preview) View(width, height int) pane.Frame {
	return p.pager.View(width, height, readOn.Key(), func() []string { return p.lines(width) })
}

func (p *preview) lines(width int) (lines []string) {
	add := func(indent int, style theme.Style, raw string) {
		for _, line := range text.Wrap(p.shown(raw), width-indent, style) {
			lines = append(lines, text.Spaces(indent)+line)
		}
	}
	run, phase := p.plan.Run, ""
	add(0, theme.Plain, fmt.Sprintf("%s in %s, up to %d at once.", text.Count(len(p.plan.Steps), "session"),
		p.Assistant.Sessions.Paths.Abbreviate(run.Dir), run.Workflow.Parallel))
	if run.Base != "" {
		add(0, theme.Dim, fmt.Sprintf("Worktrees start from commit %.8s, without uncommitted changes.", run.Base))
	}
	for _, step := range p.plan.Steps {
		if step.Phase != phase {
			phase, lines = step.Phase, append(lines, "")
			add(0, theme.Bold, phase)
		}
		add(2, theme.Plain, step.Name+theme.Dot+step.Loadout+theme.Dot+step.Place())
		choices := loadout.Choices(step.Spec)
		if choices == "" {
			choices = "its own model and mode"
		}
		add(4, theme.Dim, step.Harness.Name+": "+choices)
		if step.Harness.Unasked(step.Spec.Mode) {
			add(4, theme.Warn, theme.Caution+" It acts without asking.")
		}
		for _, warning := range step.Warnings {
			add(4, theme.Warn, theme.Caution+" "+warning)
		}
	}
	return lines
}
