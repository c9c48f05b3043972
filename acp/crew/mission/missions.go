// Package mission takes a brief through a plan to met objectives.
package mission

import (
	"battlelab/acp/assist"
	"battlelab/acp/crew/supervisor"
)

// Missions are those of one process.
type Missions struct {
	assistant   *assist.Assistant
	supervisors *supervisor.Supervisors
}

// New does no I/O.
func New(assistant *assist.Assistant, supervisors *supervisor.Supervisors) *Missions {
	return &Missions{assistant: assistant, supervisors: supervisors}
}

// Close ends what is running.
func (*Missions) Close() {}
