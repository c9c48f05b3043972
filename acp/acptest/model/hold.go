package model

import (
	"context"
	"sync"
	"testing"
	"time"
)

// patience only bounds a failing test: every wait ends as soon as it can.
const patience = time.Minute

// A Hold stops a reply after its step's Text, which keeps the turn running
// until the test releases it or the harness hangs up.
type Hold struct {
	rest                      string
	reached, released, hungUp latch
}

// NewHold returns a hold that goes on with the text rest once released.
func NewHold(rest string) *Hold {
	return &Hold{rest: rest, reached: newLatch(), released: newLatch(), hungUp: newLatch()}
}

// Release lets the reply finish, now and whenever its step is played again.
func (h *Hold) Release() { h.released.open() }

// WaitReached returns once the text before the hold has been sent.
func (h *Hold) WaitReached(t testing.TB) {
	t.Helper()
	h.reached.wait(t, "no request reached the held step")
}

// WaitHungUp returns once the harness has dropped the held request.
func (h *Hold) WaitHungUp(t testing.TB) {
	t.Helper()
	h.hungUp.wait(t, "the harness did not drop the held request")
}

func (h *Hold) wait(ctx context.Context) (released bool) {
	h.reached.open()
	select {
	case <-h.released.opened:
		return true
	case <-ctx.Done():
		h.hungUp.open()
		return false
	}
}

type latch struct {
	opened <-chan struct{}
	open   func()
}

func newLatch() latch {
	opened := make(chan struct{})
	return latch{opened, sync.OnceFunc(func() { close(opened) })}
}

func (l latch) wait(t testing.TB, failure string) {
	t.Helper()
	select {
	case <-l.opened:
	case <-time.After(patience):
		t.Fatalf("%s within %v", failure, patience)
	}
}
