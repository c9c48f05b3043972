package workflow

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"strings"
	"time"

	"battlelab/acp/session"
)

// Start checks every route, then sets a plan going and returns. ctx bounds only the checks.
// A new run belongs to parent, or to a session of its own if that is nil or cannot be stored.
func (rs *Runs) Start(ctx context.Context, p Plan, parent *session.Session) (Run, error) {
	if err := p.check(ctx, rs.sessions); err != nil {
		return Run{}, err
	}
	rs.commanding.Lock()
	defer rs.commanding.Unlock()
	if rs.closed {
		return Run{}, errClosed
	} else if ctx.Err() != nil {
		return Run{}, context.Cause(ctx)
	}
	if d := rs.driveOf(p.Run.ID); d != nil {
		if run, joined, err := d.join(p); joined {
			return run, err
		}
		<-d.done
	}
	id := cmp.Or(p.Run.ID, strings.ToLower(rand.Text()[:12]))
	lock, err := rs.lock(id, drivePatience)
	if err != nil {
		return Run{}, err
	}
	d := &drive{runs: rs, locks: []io.Closer{lock}, done: make(chan struct{})}
	if p.Run.ID == "" {
		err = d.begin(id, p, parent)
	} else {
		err = d.resume(p)
	}
	if err == nil {
		err = d.start(p)
	}
	if err != nil {
		return Run{}, errors.Join(err, lock.Close())
	}
	return d.snapshot(), nil
}

func (d *drive) begin(id string, p Plan, parent *session.Session) (err error) {
	sessions, title := d.runs.sessions, "Workflow "+p.Run.Workflow.Name
	if parent != nil && !parent.Status().Stored && parent.Status().Conversation != "" {
		// A session that has been sent nothing is kept only if it has a name.
		if err := cmp.Or(sessions.Rename(parent.ID(), title), parent.Flush()); err != nil {
			return err
		}
	}
	if parent == nil || !parent.Status().Stored {
		if parent, err = sessions.Anchor(p.Run.Dir, p.Steps[0].Harness.ID, title); err != nil {
			return err
		}
	}
	d.parent, d.run = parent, p.Run.clone()
	d.run.ID, d.run.Session, d.run.Started = id, parent.ID(), time.Now()
	return nil
}

// resume reads the run again, since another process may have gone on with it since the plan was made.
func (d *drive) resume(p Plan) (err error) {
	if d.run, err = d.runs.atRest(p.Run.ID); err != nil {
		return err
	}
	if err := d.run.refusal(p.retry); err != nil {
		return err
	}
	d.parent, err = d.runs.sessions.Open(d.run.Session)
	return err
}

// Wait returns a run that this process started, once it has come to rest. The end of ctx pauses it.
func (rs *Runs) Wait(ctx context.Context, id string) Run {
	d := rs.driveOf(id)
	defer context.AfterFunc(ctx, func() { d.stop(errClosed) })()
	<-d.done
	return d.snapshot()
}

// Cancel ends a run's members, and waits for that. Their sessions and worktrees stay.
func (rs *Runs) Cancel(id string) error {
	rs.commanding.Lock()
	defer rs.commanding.Unlock()
	run, err := rs.Find(id)
	if err != nil {
		return err
	}
	if d := rs.driveOf(run.ID); d != nil {
		d.stop(errCancelled)
		<-d.done
	}
	lock, err := rs.lock(run.ID, drivePatience)
	if err != nil {
		return err
	}
	defer lock.Close()
	if run, err = rs.atRest(run.ID); err != nil || run.State == Cancelled {
		return err
	} else if run.State == Done {
		return errors.New("this run is done already")
	}
	parent, err := rs.sessions.Open(run.Session)
	if err != nil {
		return err
	}
	for _, m := range run.Members {
		if m.State == Paused && m.Session != "" {
			err = errors.Join(err, rs.sessions.EndLeftovers(m.Session))
		}
	}
	run.interrupt(Cancelled)
	if d := rs.driveOf(run.ID); d != nil && !run.Forgotten {
		d.mu.Lock()
		d.run = run.clone()
		d.mu.Unlock()
	}
	return errors.Join(err, rs.save(run, parent))
}

// save stores a run, and shows it in its session's tree.
func (rs *Runs) save(run Run, parent *session.Session) error {
	registry := rs.sessions.Registry()
	defer registry.Announce()
	parent.Attach(run.row())
	unlogged, err := registry.Unlogged(parent.Status().Project)
	if err != nil {
		return err
	}
	if _, err := registry.Find(run.Session); err != nil {
		return err // it has been deleted, and its records with it
	}
	if unlogged {
		run = run.forgetting()
	}
	_ = parent.Flush() // a failure shows in the session's status
	return rs.records().Of(run.Session).Put(run.ID, run)
}
