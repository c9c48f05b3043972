// Package battle sends one message to several loadouts, each in its own worktree.
package battle

import "battlelab/acp/assist"

// Battles are those of one process.
type Battles struct{ assistant *assist.Assistant }

// New does no I/O.
func New(assistant *assist.Assistant) *Battles { return &Battles{assistant: assistant} }

// Close ends what is running.
func (*Battles) Close() {}
