// Package workflow runs a workflow's phases.
package workflow

import "battlelab/acp/assist"

// Runs are those of one process.
type Runs struct{ assistant *assist.Assistant }

// New does no I/O.
func New(assistant *assist.Assistant) *Runs { return &Runs{assistant: assistant} }

// Close ends what is running.
func (*Runs) Close() {}
