package workflow

import (
	"context"

	"battlelab/acp/crew/child"
	"battlelab/acp/crew/worktree"
	"battlelab/acp/session"
	"battlelab/store/library"
	"battlelab/store/transcript"
)

// work is one attempt of a member's. run is as it was when the member's turn came.
func (d *drive) work(step Step, run Run, unattended Unattended) {
	var answer child.Answer
	opened, err := d.open(step, run, unattended)
	if err == nil {
		d.edit(func() { d.run.member(step.Name).Session = opened.Session.ID() })
		if answer, err = opened.Answer(d.ctx); err == nil {
			d.keep(step, answer.Text)
		}
		_ = opened.Session.Detach(context.Background()) // it fails only if its context ends
	}
	d.edit(func() {
		switch m := d.run.member(step.Name); {
		case err == nil:
			m.State = Done
		case d.ctx.Err() != nil:
			m.State = d.interrupted()
		default:
			m.State, m.Cause = Failed, d.runs.sessions.Redactor.Text(err.Error())
		}
	})
}

// keep stores an answer before the member's process is ended, which may take seconds. Until then the member still counts as running.
func (d *drive) keep(step Step, answer string) {
	d.edit(func() {
		m := d.run.member(step.Name)
		m.Answer, m.Answered = answer, true
	})
}

func (d *drive) open(step Step, run Run, unattended Unattended) (*child.Child, error) {
	if earlier := run.member(step.Name).Session; earlier != "" {
		if err := d.runs.sessions.EndLeftovers(earlier); err != nil {
			return nil, err
		}
	}
	prompt, err := library.Fill(step.Prompt, run.Slots())
	if err != nil {
		return nil, err
	}
	if step.Worktree != "" {
		if step.Spec.Dir, err = d.worktree(step, run); err != nil {
			return nil, err
		}
	}
	if d.ctx.Err() != nil {
		return nil, context.Cause(d.ctx)
	}
	return child.Open(d.ctx, d.runs.sessions, child.Order{
		Spec: step.Spec, Message: session.Message{Text: d.runs.sessions.Redactor.Text(prompt), Author: transcript.ByWorkflow},
		Parent: d.parent, Kind: transcript.ChildDelegate, Under: run.ID, Phase: step.Phase, Asked: unattended.Asked,
	})
}

// worktree gives the directory of a member's worktree. A later attempt finds it as the earlier one left it.
func (d *drive) worktree(step Step, run Run) (string, error) {
	owner := run.member(step.Worktree)
	if _, gone := session.Directory(owner.Dir); step.Worktree == step.Name && (owner.Dir == "" || gone != nil) {
		options, err := worktree.Saved(d.runs.sessions, run.Dir)
		if err != nil {
			return "", err
		}
		options.Name, options.Base = step.Name, run.Base
		d.branching.Lock()
		made, err := worktree.Create(d.ctx, d.runs.sessions, run.Dir, options)
		d.branching.Unlock()
		if err != nil {
			return "", err
		}
		owner.Dir, owner.Branch = made.Dir, made.Branch
	}
	d.edit(func() {
		m := d.run.member(step.Name)
		m.Dir, m.Branch = owner.Dir, owner.Branch
	})
	return owner.Dir, nil
}
