// Package crew gathers what drives a manager's sessions. Each driver is a package below this one.
package crew

import (
	"battlelab/acp/assist"
	"battlelab/acp/crew/learning"
	"battlelab/acp/crew/supervisor"
)

// Crew is the drivers of one process.
type Crew struct {
	Supervisors *supervisor.Supervisors
	Learner     *learning.Learner
}

// New does no I/O.
func New(assistant *assist.Assistant) *Crew {
	return &Crew{Supervisors: supervisor.New(assistant), Learner: learning.New(assistant)}
}

// Close stops the drivers, and comes before the manager's.
func (c *Crew) Close() {
	c.Supervisors.Close()
	c.Learner.Close()
}
