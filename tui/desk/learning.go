package desk

import (
	"context"
	"fmt"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/crew/learning"
	"battlelab/tui/consult"
	"battlelab/tui/lesson"
	"battlelab/tui/pane"
	"battlelab/tui/rail"
)

// followLearning keeps the Self-learning folds up to date, and runs the passes that archiving makes due.
func (d *Desk) followLearning(ctx context.Context) tea.Cmd {
	learner := d.Crew.Learner
	d.rail.OnLearning(d.learnNow, func(project string, pass rail.PassID) tea.Cmd {
		return lesson.Open(d.Host, learner, pass.Kit, project, pass.Number)
	})
	running := map[string]bool{}
	return pane.Follow(ctx, d.Host, listEvery, learner.Follow(), func(standing learning.Standing) tea.Cmd {
		d.rail.SetLearning(standing.Books, standing.Learns)
		var cmds []tea.Cmd
		for _, id := range standing.Due {
			if running[id] {
				continue
			}
			running[id] = true
			work := func() (learning.Outcome, error) { return learner.AfterArchive(ctx, id) }
			cmds = append(cmds, pane.Async(work, func(outcome learning.Outcome, err error) tea.Cmd {
				if delete(running, id); err != nil {
					d.Host.Fail(fmt.Errorf("self-learning failed, and the next pass reads the same: %w", err))
				} else if outcome.Passes != nil {
					d.tellLearnt(outcome)
				}
				return nil
			}))
		}
		return tea.Batch(cmds...)
	})
}

func (d *Desk) learnNow(project string) tea.Cmd {
	run := func(ctx context.Context) (learning.Outcome, error) { return d.Crew.Learner.Run(ctx, project) }
	return consult.Run(d.Host, d.Assistant, "Self-learning", run, func(outcome learning.Outcome) tea.Cmd {
		d.rail.UnfoldLearning(project)
		d.tellLearnt(outcome)
		return nil
	})
}

func (d *Desk) tellLearnt(outcome learning.Outcome) {
	notice := "Self-learning: " + outcome.String() + "."
	if outcome.New() {
		notice += " Open it in the rail to use it."
	}
	d.Host.Notify(notice)
}
