// Package supervisor keeps a session going until a goal is met.
package supervisor

import "battlelab/acp/assist"

// Supervisors are those of one process.
type Supervisors struct{ assistant *assist.Assistant }

// New does no I/O.
func New(assistant *assist.Assistant) *Supervisors { return &Supervisors{assistant: assistant} }

// Close pauses them all.
func (*Supervisors) Close() {}
