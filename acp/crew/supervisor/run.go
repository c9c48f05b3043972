package supervisor

import (
	"cmp"
	"context"
	"time"

	"battlelab/acp/session"
	"battlelab/store/transcript"
)

// run is a supervisor from a start or a resume until it is no longer active. One goroutine owns it.
type run struct {
	post  *post
	view  View
	judge Judge
	retry time.Duration
	stop  context.CancelFunc
	done  chan struct{}

	began time.Time
	// seen is the session as it was at the last step.
	seen    session.Status
	hearing *hearing
	// asked is where the agent's question was left to the user, and overruled where the user said to go on all the same.
	asked, overruled *session.Mark
	question         string
	// pushed follows the last message until the round after it has been judged.
	pushed *session.Receipt
	// failure and work are those of the last verdict.
	failure                         string
	work                            uint64
	stalls, turnErrors, judgeErrors int
	notBefore                       time.Time
	// entries and cost are how far the session's use has been counted.
	entries int
	cost    float64
}

func (r *run) loop(ctx context.Context) {
	defer close(r.done)
	defer r.stop()
	defer r.adjourn()
	changed := make(chan struct{}, 1)
	go func() {
		_, _ = r.post.session.Await(ctx, func(session.Status) bool {
			if len(changed) == 0 {
				changed <- struct{}{}
			}
			return false
		})
	}()
	for r.view.State.Active() {
		var heard <-chan struct{}
		if r.hearing != nil {
			heard = r.hearing.done
		}
		select {
		case <-ctx.Done():
			return
		case <-heard:
		case <-changed:
		case <-r.alarm():
		}
		if ctx.Err() == nil {
			r.step(ctx, r.post.session.Status())
		}
	}
}

// alarm rings when time runs out, or the wait after an error is over.
func (r *run) alarm() <-chan time.Time {
	if r.view.Since.IsZero() {
		return nil
	}
	wait := r.view.Left(time.Now()).Time
	if !r.notBefore.IsZero() {
		wait = min(wait, time.Until(r.notBefore))
	}
	return time.After(wait)
}

func (r *run) step(ctx context.Context, status session.Status) {
	if time.Now().After(r.notBefore) {
		r.notBefore = time.Time{}
	}
	if h := r.hearing; h != nil && (h.at != status.Mark || !status.AtRest()) {
		r.adjourn()
	}
	if r.observe(status); !r.view.State.Active() {
		return
	}
	switch {
	case r.view.Left(time.Now()).Time == 0:
		r.stopAtLimit()
	case status.State == session.Unknown:
		r.show(Waiting, "The program's state is unknown, so nothing is sent.", false)
	case status.State == session.NeedsYou && !status.AtRest() && !r.view.asks:
		r.show(NeedsYou, "The agent waits for your answer.", false)
	case !status.AtRest():
		r.show(Waiting, "The session has not halted yet.", false)
	case len(status.Queue) > 0:
		r.show(NeedsYou, "Your paused messages go first: send or remove them.", true)
	case r.asked != nil && *r.asked == status.Mark:
		r.show(NeedsYou, r.question, true)
	case status.HalfTyped:
		r.adjourn()
		r.show(Waiting, "There is half-typed text in the pane.", false)
	case !r.notBefore.IsZero():
		r.show(Waiting, "It tries again shortly, after an error.", false)
	case r.hearing == nil:
		r.hear(ctx, status)
	case r.hearing.over():
		r.conclude(status)
	}
}

// observe acts on what has become of the session since the last step.
func (r *run) observe(status session.Status) {
	was, ended := r.seen, transcript.StopReason("")
	if r.seen = status; status.LastTurn != was.LastTurn {
		ended = status.LastTurn.Reason
		r.meter(status)
	}
	if status.Stored && !was.Stored {
		r.post.put(r.view)
	}
	switch {
	case status.Problem != nil && !status.State.Live():
		r.decide(DidPause, Paused, "The session failed: "+status.Problem.Error())
	case !status.State.Live() || status.Interrupts != was.Interrupts || ended == transcript.StopCancelled:
		r.decide(DidPause, Paused, "You cancelled the turn or stopped the session.")
	case ended == transcript.StopError && status.SignIn != "":
		r.decide(DidPause, Paused, "The harness needs you to sign in: "+status.SignIn)
	case ended == transcript.StopError:
		cause := "The turn failed."
		if _, err := r.post.session.LastOutcome(); err != nil {
			cause = "The turn failed: " + err.Error()
		}
		r.failed(&r.turnErrors, cause)
	case ended != "":
		r.turnErrors = 0
	}
}

// meter counts tokens and cost. A turn whose tokens are not reported has at least read its context once.
func (r *run) meter(status session.Status) {
	entries := r.post.session.Entries()
	for _, entry := range entries[min(r.entries, len(entries)):] {
		if entry.End != nil && !entry.At.Before(r.began) {
			r.view.Used.Tokens += max(cmp.Or(entry.End.Tokens, entry.End.Context, status.Usage.Used), 0)
			r.view.TokensPartial = r.view.TokensPartial || entry.End.Tokens == 0
		}
	}
	r.entries = len(entries)
	if cost := status.Figures.Cost; cost != nil {
		r.view.Used.Cost += max(cost.Amount-r.cost, 0)
		r.cost, r.view.Currency = cost.Amount, cost.Currency
	}
}

func (r *run) show(state State, reason string, asks bool) {
	if v := &r.view; state != v.State || reason != v.Reason || asks != v.asks {
		v.enter(state, reason)
		v.asks = asks
		r.post.put(*v)
	} else if asks {
		r.post.session.Attach(v.row()) // the session takes the question back at any sign of work
	}
}

func (r *run) decide(action Action, state State, reason string) {
	r.view.decide(action, state, r.post.sessions.Redactor.Text(reason))
	r.post.put(r.view)
}
