package supervisor

import (
	"context"

	"battlelab/acp/assist/digest"
	"battlelab/acp/session"
)

// Judge decides what follows a halt. Its context ends when the session moves on, and the verdict is then dropped.
type Judge interface {
	Judge(ctx context.Context, round Round) (Verdict, error)
}

// Observer is a judge that is told of each change to a supervisor of its kind, in order. It must give no command meanwhile.
type Observer interface {
	Observe(s *session.Session, v View)
}

// Round is a session that has halted.
type Round struct {
	Spec
	Session digest.Source
	// Changed says whether the files in its directory have changed since the last verdict.
	Changed bool
}

// safeGoal is the goal as an excerpt would have it, since it may be a message with a credential in it.
func (r Round) safeGoal() string {
	const head, tail = 6000, 2000
	goal := r.Session.Safe(r.Goal)
	if len(goal) > head+tail {
		return digest.Start(goal, head) + digest.End(goal, tail)
	}
	return goal
}

// Verdict is a judge's word on a round. Its text must be masked.
type Verdict struct {
	// Met ends the supervisor, and Asks leaves the agent's question to the user. Otherwise Push is sent.
	Met, Asks    bool
	Reason, Push string
	// Moot stops the supervisor, as what it was for is gone.
	Moot bool
	// Stalled says that the round made no progress. So does the same Failure as in the last, with no file changed.
	Stalled bool
	Failure string
}
