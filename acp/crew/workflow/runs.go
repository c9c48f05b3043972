// Package workflow runs a workflow's phases.
//
// [Runs.Plan] or [Runs.PlanRest] says what would start, and [Runs.Start] starts it. A run is stored at every step,
// and whoever drives it holds its lock, so one that is stored as running and is not locked has been paused by a crash.
package workflow

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"battlelab/acp/assist"
	"battlelab/acp/session"
	"battlelab/store"
	"battlelab/store/registry"
)

// A look at a run takes its lock for a moment, so whoever wants to drive it waits longer.
const (
	lookPatience  = 50 * time.Millisecond
	drivePatience = time.Second
)

var (
	errElsewhere = errors.New("another battlelab window or command is driving this run; use that one, or stop it first")
	errCancelled = errors.New("the run was cancelled")
	errClosed    = errors.New("battlelab is closing")
)

// Runs are those of one process. Its methods do I/O.
type Runs struct {
	sessions *session.Manager
	// commanding is held through a start or a cancel.
	commanding sync.Mutex
	closed     bool

	mu sync.Mutex
	// drives has the latest drive of each run, ended or not.
	drives map[string]*drive
}

// New does no I/O.
func New(assistant *assist.Assistant) *Runs {
	return &Runs{sessions: assistant.Sessions, drives: map[string]*drive{}}
}

// Close pauses what is running.
func (rs *Runs) Close() {
	rs.commanding.Lock()
	defer rs.commanding.Unlock()
	rs.closed = true
	rs.mu.Lock()
	drives := slices.Collect(maps.Values(rs.drives))
	rs.mu.Unlock()
	for _, d := range drives {
		d.stop(errClosed)
	}
	for _, d := range drives {
		<-d.done
	}
}

func (rs *Runs) records() registry.Records[Run] {
	return registry.RecordsOf[Run](rs.sessions.Registry(), "workflow_run")
}

func (rs *Runs) driveOf(id string) *drive {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	return rs.drives[id]
}

func (rs *Runs) lock(id string, patience time.Duration) (io.Closer, error) {
	lock, err := store.Lock(filepath.Join(rs.sessions.Paths.State, "locks", "run-"+filepath.Base(id)+".lock"), patience)
	if errors.Is(err, store.ErrBusy) {
		return nil, errElsewhere
	}
	return lock, err
}

// All lists the runs, newest first.
func (rs *Runs) All() ([]Run, error) {
	runs, err := rs.records().All()
	for i := 0; err == nil && i < len(runs); i++ {
		if runs[i].State == Running {
			runs[i], err = rs.Find(runs[i].ID)
		}
	}
	slices.Reverse(runs)
	return runs, err
}

// Find gives a run as it is now, by its id or a unique prefix of it.
func (rs *Runs) Find(id string) (Run, error) {
	if d := rs.driveOf(id); d != nil {
		if run := d.snapshot(); run.State == Running {
			return run, nil
		}
	}
	run, err := rs.stored(id)
	if err != nil || run.State != Running {
		return run, err
	}
	if run.ID != id {
		return rs.Find(run.ID)
	}
	lock, err := rs.lock(id, lookPatience)
	if errors.Is(err, errElsewhere) {
		run.Elsewhere = true
		return run, nil
	} else if err != nil {
		return run, err
	}
	defer lock.Close()
	return rs.atRest(id)
}

// atRest reads a run whose lock the caller holds.
func (rs *Runs) atRest(id string) (Run, error) {
	run, err := rs.stored(id)
	if run.State == Running {
		run.interrupt(Paused)
	}
	return run, err
}

func (rs *Runs) stored(id string) (Run, error) {
	run, found, err := rs.records().Get(id)
	if err == nil && !found {
		run, err = rs.byPrefix(id)
	}
	// What the registry could not be told, or was not to be told, this process still knows.
	if d := rs.driveOf(run.ID); d != nil {
		if own := d.snapshot(); own.State != Running && (run.Forgotten && run.State == own.State || own.Problem != "" && run.State == Running) {
			return own, nil
		}
	}
	return run, err
}

func (rs *Runs) byPrefix(prefix string) (Run, error) {
	runs, err := rs.records().All()
	switch runs = slices.DeleteFunc(runs, func(r Run) bool { return prefix == "" || !strings.HasPrefix(r.ID, prefix) }); {
	case err != nil:
		return Run{}, err
	case len(runs) == 0:
		return Run{}, fmt.Errorf("no run has the id %q; `battlelab workflow runs` lists them", prefix)
	case len(runs) > 1:
		return Run{}, fmt.Errorf("%d runs have ids that begin with %q; give more of it", len(runs), prefix)
	}
	return runs[0], nil
}

// Follow returns a function that gives the run at once, and then after each change that any process makes.
// It watches until the context of its first call ends.
func (rs *Runs) Follow(id string) func(context.Context) (Run, error) {
	var changed <-chan struct{}
	return func(ctx context.Context) (run Run, err error) {
		if changed == nil {
			if changed, err = rs.sessions.Registry().Watch(ctx); err != nil {
				return run, err
			}
			return rs.Find(id)
		}
		select {
		case <-changed:
			return rs.Find(id)
		case <-ctx.Done():
			return run, context.Cause(ctx)
		}
	}
}
