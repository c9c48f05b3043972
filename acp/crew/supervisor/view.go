package supervisor

import (
	"fmt"
	"time"
)

// State is what a supervisor is doing, in the words of its row in the tree.
type State string

// The states.
const (
	// Waiting is for the session to halt.
	Waiting  State = "waiting"
	Checking State = "checking"
	Judging  State = "judging"
	NeedsYou State = "needs you"
	Paused   State = "paused"
	Met      State = "met"
	// Stopped is by the user, at a limit, for want of progress or after repeated errors.
	Stopped State = "stopped"
)

// Active reports whether the supervisor acts when its session halts.
func (s State) Active() bool { return s != Paused && !s.Ended() }

// Ended reports whether it is over, unless the user resumes it.
func (s State) Ended() bool { return s == Met || s == Stopped }

// Action is what a decision came to.
type Action string

// The actions.
const (
	DidStart  Action = "started"
	DidPush   Action = "pushed"
	DidAsk    Action = "left to you"
	DidFail   Action = "error"
	DidPause  Action = "paused"
	DidResume Action = "resumed"
	DidEdit   Action = "edited"
	DidMeet   Action = "met"
	DidStop   Action = "stopped"
)

// Decision is one line of a supervisor's history.
type Decision struct {
	At     time.Time `json:"at"`
	Action Action    `json:"action"`
	Reason string    `json:"reason"`
}

// View is a supervisor at one moment. Its text is safe to show, and it never changes once handed out.
type View struct {
	// ID is also that of its row in the session's tree.
	ID string `json:"id"`
	Spec
	State   State     `json:"state"`
	Reason  string    `json:"reason,omitempty"`
	Started time.Time `json:"started"`
	// Used counts time up to Since, which is zero while the clock stands: when paused, ended or waiting for the user.
	Used  Limits    `json:"used"`
	Since time.Time `json:"-"`
	// Currency is "" until the harness has reported a cost, and Used.Tokens 0 until it has reported tokens.
	Currency string `json:"currency,omitempty"`
	// TokensPartial says that more tokens may have been used than were counted.
	TokensPartial bool `json:"tokens_partial,omitempty"`
	// Decisions has the oldest first.
	Decisions []Decision `json:"decisions"`

	// asks is set where it is the supervisor that makes the session need the user.
	asks bool
}

// Left is what remains of each limit.
func (v View) Left(now time.Time) Limits {
	if !v.Since.IsZero() {
		v.Used.Time += now.Sub(v.Since)
	}
	return Limits{
		Turns: max(v.Limits.Turns-v.Used.Turns, 0), Time: max(v.Limits.Time-v.Used.Time, 0),
		Tokens: max(v.Limits.Tokens-v.Used.Tokens, 0), Cost: max(v.Limits.Cost-v.Used.Cost, 0),
	}
}

// spent names the limit that has been reached, if any.
func (v View) spent() string {
	switch left := v.Left(time.Now()); {
	case left.Time == 0:
		return "--time " + span(v.Limits.Time)
	case left.Turns == 0:
		return fmt.Sprint("--turns ", v.Limits.Turns)
	case left.Tokens == 0:
		return "--tokens " + count(v.Limits.Tokens)
	case left.Cost == 0:
		return fmt.Sprint("--cost ", v.Limits.Cost)
	}
	return ""
}
