package workflow

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"battlelab/acp/session"
)

// drive is a run from one start until it comes to rest. It holds the run's lock.
type drive struct {
	runs   *Runs
	parent *session.Session
	// locks are the run's and, for a command, its session's.
	locks []io.Closer
	ctx   context.Context
	stop  context.CancelCauseFunc
	done  chan struct{}
	// branching keeps git from making two worktrees of one repository at once.
	branching sync.Mutex

	mu   sync.Mutex
	run  Run
	plan Plan
}

func (d *drive) snapshot() Run {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.run.clone()
}

func (d *drive) start(p Plan) error {
	if err := d.parent.Refresh(); err != nil {
		return err
	}
	if holder := d.parent.Status().Elsewhere; holder != nil {
		return fmt.Errorf("the run's session is live in %v; use /workflow there", holder)
	}
	if !d.runs.sessions.Window {
		// Otherwise a workbench would take the running rows for the leavings of a crash.
		hold, err := d.parent.Occupy()
		if err != nil {
			return err
		}
		d.locks = append(d.locks, hold)
	}
	d.run.State, d.run.Problem, d.run.Ended, d.run.Ask = Running, "", time.Time{}, p.Run.Ask
	d.take(p)
	d.ctx, d.stop = context.WithCancelCause(context.Background())
	d.runs.mu.Lock()
	d.runs.drives[d.run.ID] = d
	d.runs.mu.Unlock()
	d.edit(func() {})
	return nil
}

// take makes the members that a plan would try again wait for their turn.
func (d *drive) take(p Plan) {
	d.plan = p
	for i, m := range d.run.Members {
		if m.Retriable() && (p.retry == "" || p.retry == m.Name || m.State == Paused) {
			d.run.Members[i].State, d.run.Members[i].Cause = Waiting, ""
		}
	}
}

// join retries members beside those that still work. It reports false if the drive is over, or about to be.
func (d *drive) join(p Plan) (run Run, joined bool, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.ctx.Err() != nil {
		return run, false, nil
	}
	if err = d.run.refusal(p.retry); err == nil {
		d.take(p)
		d.advance()
	}
	return d.run.clone(), true, err
}

func (d *drive) edit(change func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	change()
	d.advance()
}

// advance starts the members whose turn it is, and ends the drive if none works. A member starts only
// once the run is stored, so no crash can lose an answer that a later member has been given.
func (d *drive) advance() {
	var due []Step
	for _, m := range d.run.Phase().Members {
		member := d.run.member(m.Name)
		if member.State == Waiting && d.ctx.Err() == nil && d.run.count(Running) < d.run.Workflow.Parallel {
			member.State = Running
			due = append(due, d.plan.Steps[slices.IndexFunc(d.plan.Steps, func(s Step) bool { return s.Name == m.Name })])
		}
	}
	over := d.run.count(Running) == 0
	if over {
		d.run.State, d.run.Ended = d.outcome(), time.Now()
	}
	if err := d.runs.save(d.run, d.parent); err != nil {
		d.run.Problem = d.runs.sessions.Redactor.Text(fmt.Sprintf("the run could not be stored: %v", err))
		d.stop(err)
	}
	for _, step := range due {
		go d.work(step, d.run.clone(), d.plan.unattended)
	}
	if over {
		d.stop(nil)
		for _, lock := range slices.Backward(d.locks) {
			lock.Close()
		}
		close(d.done)
	}
}

func (d *drive) outcome() State {
	switch {
	case d.run.count(Done) == len(d.run.Members):
		return Done
	case d.ctx.Err() != nil:
		return d.interrupted()
	}
	return Failed
}

func (d *drive) interrupted() State {
	if errors.Is(context.Cause(d.ctx), errCancelled) {
		return Cancelled
	}
	return Paused
}
