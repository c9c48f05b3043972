// Package crew gathers what drives a manager's sessions. Each driver is a package below this one.
package crew

import (
	"battlelab/acp/assist"
	"battlelab/acp/crew/battle"
	"battlelab/acp/crew/delegate"
	"battlelab/acp/crew/learning"
	"battlelab/acp/crew/mission"
	"battlelab/acp/crew/supervisor"
	"battlelab/acp/crew/workflow"
)

// Crew is the drivers of one process.
type Crew struct {
	Supervisors *supervisor.Supervisors
	Learner     *learning.Learner
	Delegates   *delegate.Delegates
	Workflows   *workflow.Runs
	Battles     *battle.Battles
	Missions    *mission.Missions
}

// New does no I/O.
func New(assistant *assist.Assistant) *Crew {
	supervisors := supervisor.New(assistant)
	return &Crew{
		Supervisors: supervisors,
		Learner:     learning.New(assistant),
		Delegates:   delegate.New(assistant),
		Workflows:   workflow.New(assistant),
		Battles:     battle.New(assistant),
		Missions:    mission.New(assistant, supervisors),
	}
}

// Close stops the drivers, and comes before the manager's.
func (c *Crew) Close() {
	c.Missions.Close()
	c.Supervisors.Close()
	c.Battles.Close()
	c.Workflows.Close()
	c.Delegates.Close()
	c.Learner.Close()
}
