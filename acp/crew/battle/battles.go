// Package battle sends one message to several loadouts, each in its own worktree, and keeps the winner.
//
// The registry has the truth about a battle. The process that runs one holds its lock, which is how
// the others tell a running battle from one that was interrupted.
package battle

import (
	"context"
	"errors"
	"slices"
	"sync"

	"battlelab/acp/assist"
	"battlelab/acp/assist/digest"
	"battlelab/acp/session"
)

var (
	errClosing   = errors.New("battlelab is closing")
	errElsewhere = errors.New("this battle is running in another battlelab window or command; wait for it, or cancel it there")
)

// Battles are those of one process.
type Battles struct {
	sessions *session.Manager
	ctx      context.Context
	close    context.CancelCauseFunc
	running  sync.WaitGroup

	mu   sync.Mutex
	runs map[string]*run
	// changed is closed, and replaced, when this process changes a battle.
	changed chan struct{}
}

// New does no I/O.
func New(assistant *assist.Assistant) *Battles {
	b := &Battles{sessions: assistant.Sessions, runs: map[string]*run{}, changed: make(chan struct{})}
	b.ctx, b.close = context.WithCancelCause(context.Background())
	return b
}

// Close interrupts what is running. The worktrees stay.
func (b *Battles) Close() {
	b.mu.Lock()
	b.close(errClosing)
	b.mu.Unlock()
	b.running.Wait()
}

// run is a battle that this process has started.
type run struct {
	cancel context.CancelCauseFunc
	ended  chan struct{}
	// battle is guarded by the mutex of [Battles]. It has the words that the registry may not keep.
	battle  Battle
	unsaved error
}

func (r *run) stop() {
	r.cancel(nil)
	<-r.ended
}

func (b *Battles) runOf(id string) *run {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.runs[id]
}

func (b *Battles) announce() {
	b.mu.Lock()
	defer b.mu.Unlock()
	close(b.changed)
	b.changed = make(chan struct{})
}

func (b *Battles) mask(text string) string { return digest.Mask(b.sessions.Redactor, text) }

// Unfinished says what closing would interrupt that no session's turn accounts for.
func (b *Battles) Unfinished() (work []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, r := range b.runs {
		for _, c := range r.battle.Contenders {
			if c.State == Starting || c.State == Checking {
				work = append(work, "A battle: "+b.mask(c.Name)+" is "+string(c.State))
			}
		}
	}
	slices.Sort(work)
	return work
}
