// Package delegate opens child sessions for a parent, and brings their answers back.
package delegate

import "battlelab/acp/assist"

// Delegates are those of one process.
type Delegates struct{ assistant *assist.Assistant }

// New does no I/O.
func New(assistant *assist.Assistant) *Delegates { return &Delegates{assistant: assistant} }

// Close ends what is running.
func (*Delegates) Close() {}
