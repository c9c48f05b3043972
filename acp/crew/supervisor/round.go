package supervisor

import (
	"context"
	"time"

	"battlelab/acp/assist/digest"
	"battlelab/acp/session"
	"battlelab/store/transcript"
)

// patience is how many rounds without progress, or errors, in a row stop a supervisor.
const patience = 3

// hearing is a judge at work on the session as it was at a mark. The fields after done are set by then.
type hearing struct {
	at   session.Mark
	stop context.CancelFunc
	done chan struct{}

	verdict Verdict
	err     error
	changed bool
	work    uint64
}

func (h *hearing) over() bool {
	select {
	case <-h.done:
		return true
	default:
		return false
	}
}

func (r *run) hear(ctx context.Context, status session.Status) {
	if r.pushed != nil && !r.pushed.Sent() { // something came between
		r.view.Used.Turns, r.pushed = r.view.Used.Turns-1, nil
	}
	r.meter(status)
	if r.view.Until != "" {
		r.show(Checking, "The check is running.", false)
	} else {
		r.show(Judging, "The judge is reading the conversation.", false)
	}
	ctx, stop := context.WithCancel(ctx)
	h := &hearing{at: status.Mark, stop: stop, done: make(chan struct{})}
	r.hearing = h
	sessions, spec, last := r.post.sessions, r.view.Spec, r.work
	since := r.began.Add(-2 * time.Second) // a file's time is coarser than the clock
	work := func() uint64 { return fingerprint(ctx, sessions.Env, status.Dir, since) }
	go func() {
		defer close(h.done)
		var source digest.Source
		if source, h.err = digest.Read(sessions, status.ID); h.err != nil {
			return
		}
		h.changed = work() != last
		h.verdict, h.err = r.judge.Judge(ctx, Round{Spec: spec, Session: source, Changed: h.changed})
		h.work = work() // again, so that what a check writes is not taken for the agent's work
	}()
}

// adjourn ends the hearing, if any, and waits for its check to be gone.
func (r *run) adjourn() {
	if h := r.hearing; h != nil {
		h.stop()
		<-h.done
		r.hearing = nil
	}
}

// conclude acts on a verdict that is still about the session as it is.
func (r *run) conclude(status session.Status) {
	h, verdict := r.hearing, r.hearing.verdict
	if r.adjourn(); h.err != nil {
		r.failed(&r.judgeErrors, "No verdict: "+h.err.Error())
		return
	}
	switch stalled := verdict.Stalled || verdict.Failure != "" && verdict.Failure == r.failure && !h.changed; {
	case !stalled:
		r.stalls = 0
	case r.pushed != nil && r.turnErrors == 0:
		r.stalls++
	}
	r.judgeErrors, r.pushed, r.failure, r.work = 0, nil, verdict.Failure, h.work
	switch {
	case verdict.Moot:
		r.decide(DidStop, Stopped, verdict.Reason)
	case verdict.Met:
		r.decide(DidMeet, Met, verdict.Reason)
	case r.view.spent() != "":
		r.stopAtLimit()
	case verdict.Asks && (r.overruled == nil || *r.overruled != status.Mark):
		r.decide(DidAsk, NeedsYou, verdict.Reason)
		r.asked, r.question = &h.at, r.view.Reason
		r.show(NeedsYou, r.question, true)
	case r.stalls >= patience:
		r.decide(DidStop, Stopped, "Three rounds brought no progress. "+verdict.Reason)
	default:
		if r.pushed = r.post.session.Offer(h.at, transcript.BySupervisor, verdict.Push); r.pushed != nil {
			r.view.Used.Turns++
			r.decide(DidPush, Waiting, verdict.Reason)
		}
	}
}

func (r *run) stopAtLimit() {
	r.adjourn()
	r.decide(DidStop, Stopped, "It reached its limit, "+r.view.spent()+", so edit that to go on.")
}

// failed counts an error, and waits longer after each.
func (r *run) failed(count *int, cause string) {
	if *count++; *count >= patience {
		r.decide(DidStop, Stopped, "Three errors in a row. "+cause)
		return
	}
	r.notBefore = time.Now().Add(r.retry * time.Duration(*count**count))
	r.decide(DidFail, Waiting, cause)
}
