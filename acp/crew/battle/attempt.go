package battle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"battlelab/acp/crew/check"
	"battlelab/acp/crew/child"
	"battlelab/acp/crew/worktree"
	"battlelab/acp/session"
)

// attempt takes one contender from its worktree to its check.
type attempt struct {
	Contender
	battles *Battles
	run     *run
	plan    Plan
	id      string
	place   int
	ctx     context.Context
}

func (a *attempt) play() {
	err := a.work()
	if a.Dir != "" {
		// After the check, since what that leaves behind would be merged too.
		a.Diff = a.battles.measure(context.WithoutCancel(a.ctx), a.Dir)
	}
	switch {
	case err == nil:
		a.reach(Done)
	case errors.Is(context.Cause(a.ctx), errClosing):
		a.reach(Interrupted)
	case a.ctx.Err() != nil, errors.Is(err, child.ErrStopped):
		a.reach(Cancelled)
	default:
		a.Problem = a.battles.mask(err.Error())
		a.reach(Failed)
	}
}

func (a *attempt) work() error {
	sessions, options, spec := a.battles.sessions, a.plan.trees, a.plan.Specs[a.place]
	options.Name = "battle " + a.Name
	tree, err := worktree.Create(a.ctx, sessions, a.plan.Dir, options)
	if a.Dir = tree.Dir; err != nil {
		return err
	}
	a.reach(Starting)
	spec.Dir, spec.Title = tree.Dir, a.battles.mask(a.Name)+" · battle"
	opened, err := child.Open(a.ctx, sessions, child.Order{Spec: spec, Message: a.plan.Message, Asked: a.plan.Asked})
	if err != nil {
		return err
	}
	a.Session = opened.Session.ID()
	a.reach(Starting)
	// Its words are kept only beside a stored session. Answer reports a cancel, and the status a failure to store.
	_, _ = opened.Session.Await(a.ctx, func(s session.Status) bool { return s.State != session.Starting })
	_ = opened.Session.Flush()
	a.reach(Working)
	answer, err := opened.Answer(a.ctx)
	_ = opened.Session.Flush()
	// A wait for the user does not count against it.
	took := cmp.Or(opened.Session.Status().Figures.Working(time.Now()), answer.Took)
	a.Answer, a.Seconds, a.Tokens, a.Cost = answer.Text, took.Seconds(), answer.Tokens, answer.Cost
	if a.ctx.Err() != nil {
		// A harness may take no notice of a cancel, and go on writing.
		return errors.Join(context.Cause(a.ctx), opened.Session.Detach(context.WithoutCancel(a.ctx)))
	}
	if err != nil || a.plan.Check == "" {
		return err
	}
	a.reach(Checking)
	result, err := check.Run(a.ctx, sessions, check.Command{Line: a.plan.Check, Dir: tree.Dir})
	if err == nil {
		a.Check = &Verdict{Passed: result.Passed, Outcome: result.Outcome, Output: result.Output}
	}
	return err
}

func (a *attempt) reach(state State) {
	a.State = state
	b := a.battles
	err := b.save(a.id, a.place, a.Contender, b.mask(a.plan.Message.Body()))
	b.mu.Lock()
	if a.run.battle.Contenders[a.place] = a.Contender; err != nil {
		a.run.unsaved = fmt.Errorf("the battle's results could not be stored: %w", err)
	}
	b.mu.Unlock()
	b.announce()
}

// measure gives nil, for unknown, if git fails.
func (b *Battles) measure(ctx context.Context, dir string) *Diff {
	files, err := worktree.Changes(ctx, b.sessions, dir)
	if err != nil {
		return nil
	}
	return diffOf(files)
}
