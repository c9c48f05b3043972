// Package supervisor keeps a session going until a goal is met.
//
// All of [Supervisors]' methods but Watch may do I/O. Their errors are for the user to read.
package supervisor

import (
	"context"
	"errors"

	"battlelab/acp/assist"
	"battlelab/acp/session"
)

// Supervisors are those of one process.
type Supervisors struct{ assistant *assist.Assistant }

// New does no I/O.
func New(assistant *assist.Assistant) *Supervisors { return &Supervisors{assistant: assistant} }

// Start puts a supervisor on a session, in place of a paused one. It fails while another is active,
// and with [assist.ErrNotSetUp] where the spec needs a model and there is none.
func (*Supervisors) Start(_ *session.Session, _ Spec) (View, error) {
	return View{}, errors.ErrUnsupported
}

// Pause keeps a supervisor from acting. A running turn goes on.
func (*Supervisors) Pause(_ *session.Session, _ string) error { return errors.ErrUnsupported }

// Resume lets a paused or ended supervisor go on. It fails at a limit, which Edit can raise.
func (*Supervisors) Resume(_ *session.Session, _ string) error { return errors.ErrUnsupported }

// Edit replaces a supervisor's spec. See [Spec.Args].
func (*Supervisors) Edit(_ *session.Session, _ string, _ Spec) error { return errors.ErrUnsupported }

// Stop ends a supervisor. A running turn goes on.
func (*Supervisors) Stop(_ *session.Session, _ string) error { return errors.ErrUnsupported }

// Watch follows one session's supervisors.
type Watch struct{}

// Watch does no I/O, and needs no closing.
func (*Supervisors) Watch(_ *session.Session) *Watch { return &Watch{} }

// Next gives the supervisors, oldest first: at once, and from then on when they have changed. Call it from one goroutine at a time.
func (*Watch) Next(ctx context.Context) ([]View, error) {
	<-ctx.Done()
	return nil, context.Cause(ctx)
}

// Close pauses them all.
func (*Supervisors) Close() {}
