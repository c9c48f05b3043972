package mission

import (
	"errors"
	"fmt"
	"slices"
)

// State is where a mission stands.
type State string

// The states.
const (
	Draft     State = "draft"
	Planned   State = "planned"
	Running   State = "running"
	Review    State = "review"
	Done      State = "done"
	Failed    State = "failed"
	Abandoned State = "abandoned"
)

// States lists them in the order that missions are listed in.
var States = []State{Draft, Planned, Running, Review, Done, Failed, Abandoned}

// Step is something that the user does to a mission, in the words that end "it cannot be".
type Step string

// The steps.
const (
	Planning    Step = "planned"
	Dispatching Step = "dispatched"
	Amending    Step = "amended"
	Ticking     Step = "ticked"
	Resuming    Step = "resumed"
	Finishing   Step = "closed as done"
	Abandoning  Step = "abandoned"
	Reopening   Step = "reopened"
	Rebriefing  Step = "given a new brief"
	Deleting    Step = "deleted"
)

var allowedIn = map[Step][]State{
	Planning:    {Draft, Planned},
	Rebriefing:  {Draft, Planned},
	Deleting:    {Draft, Planned, Done, Abandoned},
	Dispatching: {Planned},
	Amending:    {Planned, Running, Failed},
	Ticking:     {Running, Failed},
	Resuming:    {Running, Failed},
	Finishing:   {Running, Review, Failed},
	Abandoning:  {Draft, Planned, Running, Review, Failed},
	Reopening:   {Running, Review, Done, Failed, Abandoned},
}

// Refuses says why a step cannot be taken now, or is nil.
func (m Mission) Refuses(step Step) error {
	switch {
	case slices.Contains(allowedIn[step], m.State):
	case step == Deleting:
		return fmt.Errorf("this mission's state is %s, so it cannot be %s; close it first", m.State, step)
	case m.State == Draft:
		return fmt.Errorf("this mission is a draft, so it cannot be %s; give it a plan first", step)
	case m.State == Planned:
		return fmt.Errorf("this mission is only planned, so it cannot be %s; dispatch it first", step)
	default:
		return fmt.Errorf("this mission's state is %s, so it cannot be %s; reopen it first", m.State, step)
	}
	if step == Resuming && m.State == Running && !m.Paused {
		return errors.New("this mission is running already")
	}
	return nil
}
