// Package learning draws a kit's lessons for a project from the sessions that ran it there.
package learning

import "battlelab/acp/assist"

// Learner runs the passes.
type Learner struct{ assistant *assist.Assistant }

// New does no I/O.
func New(assistant *assist.Assistant) *Learner { return &Learner{assistant: assistant} }

// Close ends the passes that are running.
func (*Learner) Close() {}
