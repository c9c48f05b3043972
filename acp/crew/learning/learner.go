// Package learning draws a kit's lessons for a project from the sessions that ran it there.
package learning

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"battlelab/acp/assist"
	"battlelab/store"
	"battlelab/store/config"
	"battlelab/store/lessons"
	"battlelab/store/registry"
	"battlelab/store/scope"
)

// The reasons why a project is not read.
var (
	ErrNoKit    = errors.New("no kit has self-learning on; switch it on for one in Settings")
	ErrUnlogged = errors.New("this project keeps no transcripts, so nothing is learnt from it; the Logbook has that switch")
	ErrExcluded = errors.New("these sessions are outside project_roots or inside folder_exclusions, so no model is shown them")
)

var errClosed = errors.New("battlelab is ending")

// Learner runs the passes.
type Learner struct {
	assistant *assist.Assistant
	// ctx ends at Close, which then takes running to wait for the passes.
	ctx     context.Context
	stop    context.CancelCauseFunc
	running sync.RWMutex
}

// New does no I/O.
func New(assistant *assist.Assistant) *Learner {
	l := &Learner{assistant: assistant}
	l.ctx, l.stop = context.WithCancelCause(context.Background())
	return l
}

// Close ends the passes that are running. What they were reading stays unread.
func (l *Learner) Close() {
	l.stop(errClosed)
	l.running.Lock()
	defer l.running.Unlock()
}

func (l *Learner) registry() *registry.Registry { return l.assistant.Sessions.Registry() }

// begin ties work to the learner's life, until end is called.
func (l *Learner) begin(ctx context.Context) (_ context.Context, end func()) {
	l.running.RLock()
	ctx, cancel := context.WithCancelCause(ctx)
	untie := context.AfterFunc(l.ctx, func() { cancel(errClosed) })
	if l.ctx.Err() != nil {
		cancel(errClosed)
	}
	return ctx, func() {
		untie()
		cancel(nil)
		l.running.RUnlock()
	}
}

// Made is a pass that has just been stored.
type Made struct {
	Kit string
	lessons.Pass
}

// Outcome is what a run did. The passes before a failure are in it, and stand.
type Outcome struct {
	Passes []Made
	// More is set where it stopped at its limit of calls, with the rest left for the next run.
	More bool
}

// New reports whether there is a diff to see.
func (o Outcome) New() bool { return slices.ContainsFunc(o.Passes, Made.New) }

func (o Outcome) String() string {
	var parts []string
	for _, pass := range o.Passes {
		parts = append(parts, fmt.Sprintf("%s #%d: %s", pass.Kit, pass.Number, pass.Summary()))
	}
	switch {
	case parts == nil:
		return "nothing is new since the last pass"
	case o.More:
		parts = append(parts, "more waits for the next run")
	}
	return strings.Join(parts, "; ")
}

// Run reads what is new in a project for each kit that has self-learning on.
func (l *Learner) Run(ctx context.Context, project string) (Outcome, error) {
	ctx, end := l.begin(ctx)
	defer end()
	kits, unread := l.switchedOn()
	if kits == nil && unread == nil {
		return Outcome{}, ErrNoKit
	}
	outcome, err := l.run(ctx, project, kits)
	return outcome, errors.Join(err, unread)
}

// AfterArchive runs the passes that archiving a session has made due, unless another process has tried them.
// With no model set up, or a project that may not be read, it does nothing. After a failure the material waits for the next run.
func (l *Learner) AfterArchive(ctx context.Context, id string) (Outcome, error) {
	ctx, end := l.begin(ctx)
	defer end()
	lock, err := l.lock(ctx, "due")
	if err != nil {
		return Outcome{}, err
	}
	defer lock.Close()
	due := lessons.Due(l.registry())
	if _, found, err := due.Get(id); !found {
		return Outcome{}, err
	}
	outcome, err := l.runFor(ctx, id)
	if ctx.Err() != nil {
		return outcome, context.Cause(ctx)
	}
	if errors.Is(err, assist.ErrNotSetUp) || errors.Is(err, ErrUnlogged) || errors.Is(err, ErrExcluded) {
		err = nil
	}
	return outcome, errors.Join(err, due.Delete(id))
}

func (l *Learner) runFor(ctx context.Context, id string) (Outcome, error) {
	record, err := l.registry().Find(id)
	if err != nil {
		return Outcome{}, err
	}
	var kits []string
	var unread error
	for _, name := range record.Learns {
		if kit, err := config.LoadKit(l.assistant.Sessions.Paths, name); kit.SelfLearning {
			kits = append(kits, name)
		} else if !errors.Is(err, config.ErrNoKit) {
			unread = errors.Join(unread, err)
		}
	}
	outcome, err := l.run(ctx, record.Project, kits)
	return outcome, errors.Join(err, unread)
}

func (l *Learner) run(ctx context.Context, project string, kits []string) (outcome Outcome, err error) {
	if kits == nil {
		return outcome, nil
	}
	if unlogged, err := l.registry().Unlogged(project); err != nil {
		return outcome, err
	} else if unlogged {
		return outcome, ErrUnlogged
	}
	allowed, err := scope.Load(l.assistant.Sessions.Paths)
	if err != nil {
		return outcome, err
	}
	for _, kit := range kits {
		reading := reading{Learner: l, kit: kit, project: project, allowed: allowed, outcome: &outcome}
		if err := reading.run(ctx); err != nil {
			return outcome, err
		}
	}
	return outcome, nil
}

// switchedOn names the kits that have self-learning on, and tells of those that cannot be read.
func (l *Learner) switchedOn() (names []string, err error) {
	kits, err := config.Kits(l.assistant.Sessions.Paths)
	for _, kit := range kits {
		if kit.SelfLearning {
			names = append(names, kit.Name)
		}
	}
	return names, err
}

// lock waits for any other window or command that has the same work.
func (l *Learner) lock(ctx context.Context, name string) (io.Closer, error) {
	const patience = 100 * time.Millisecond
	path := filepath.Join(l.assistant.Sessions.Paths.State, "learning", name+".lock")
	for ctx.Err() == nil {
		if lock, err := store.Lock(path, patience); !errors.Is(err, store.ErrBusy) {
			return lock, err
		}
		assist.Report(ctx, "Waiting for a pass that is running already")
	}
	return nil, context.Cause(ctx)
}
