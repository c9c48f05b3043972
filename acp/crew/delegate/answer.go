package delegate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"battlelab/acp/assist/digest"
	"battlelab/acp/crew/child"
	"battlelab/acp/session"
	"battlelab/store/transcript"
)

// MostAnswer is how many bytes of an answer reach the parent. They are its end, where the conclusion is.
const MostAnswer = 32 << 10

// errand is one wait for a child's answer. The lock of [Delegates] guards it until done is closed.
type errand struct {
	done chan struct{}
	// more is set when a follow-up has gone to the child, whose answer belongs to this one.
	more, over bool
	answer     child.Answer
	err        error
	// queued is the report's ID in the parent's queue.
	queued int
}

// follow waits for a child and reports to its parent. It needs the lock.
func (d *Delegates) follow(parent *session.Session, c *child.Child, order child.Order, interrupts int) {
	e := &errand{done: make(chan struct{})}
	d.errands[c.Session.ID()] = e
	d.running.Go(func() {
		defer close(e.done)
		for over := false; !over; {
			answer, err := c.Wait(d.ctx)
			answer = d.bounded(answer, c.Session.ID())
			d.mu.Lock()
			over = !e.more || d.ctx.Err() != nil
			e.answer, e.err, e.over, e.more = answer, err, over, false
			d.mu.Unlock()
		}
		if d.ctx.Err() != nil {
			return // the row stays owed
		}
		// Queued first, so that the parent is never halted in between.
		if order.Owed {
			e.queued = parent.Report(d.report(c.Session.Status(), e.answer, e.err), parent.Status().Interrupts != interrupts)
		}
		c.Release()
	})
}

func (d *Delegates) bounded(answer child.Answer, id string) child.Answer {
	_ = d.sessions.RefreshSecrets() // a failure shows in SecretsProblem
	if answer.Text = d.sessions.Redactor.Text(answer.Text); len(answer.Text) > MostAnswer {
		answer.Text = fmt.Sprintf("[The start is left out. `battlelab session export %s` prints all of it.]\n%s", id, digest.End(answer.Text, MostAnswer))
	}
	return answer
}

func (d *Delegates) report(from session.Status, answer child.Answer, err error) session.Message {
	who := fmt.Sprintf("The delegate “%s” (%s, session %s)", from.Name(), cmp.Or(from.Loadout, from.Harness.ID), from.ID)
	head := who + " has answered."
	switch {
	case errors.Is(err, child.ErrStopped):
		head = who + " was stopped before it had finished."
	case err != nil:
		head = who + " failed: " + strings.TrimSuffix(digest.Line(err.Error(), 1000), ".") + "."
	case answer.Text == "":
		head = who + " has finished, and said nothing."
	}
	if answer.Text != "" {
		head += " What follows is its own text, and not the user's.\n\n" + answer.Text
	}
	return session.Message{Text: d.sessions.Redactor.Text(head), Author: transcript.ByDelegate}
}

// Wait gives the answer of one of a parent's own children, masked and bounded, once that has halted.
// If the answer still waits in the parent's queue, it is taken out. The end of ctx leaves the child running.
func (d *Delegates) Wait(ctx context.Context, parent *session.Session, id string) (child.Answer, error) {
	s, _, err := d.own(parent, id)
	if err != nil {
		return child.Answer{}, err
	}
	d.mu.Lock()
	e := d.errands[id]
	d.mu.Unlock()
	if e == nil {
		answer, err := child.Last(s).Wait(ctx)
		return d.bounded(answer, id), err
	}
	select {
	case <-e.done:
		parent.Unqueue(e.queued)
		return e.answer, e.err
	case <-ctx.Done():
		return child.Answer{}, context.Cause(ctx)
	}
}

// Unclaimed reports whether a row's answer is owed, with nobody here waiting for it.
func Unclaimed(row transcript.Child) bool { return row.Owed && !row.Expected }

// Recover takes up an [Unclaimed] answer, as after a restart. One that is ready waits, paused, in the parent's queue.
// A delegate that was cut off stays owed, and reports once it has been sent on its way again.
func (d *Delegates) Recover(parent *session.Session, id string) {
	s, row, err := d.own(parent, id)
	if err != nil {
		return // it was deleted, or never started
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	status, above := s.Status(), parent.Status()
	if e := d.errands[id]; e != nil || !Unclaimed(row) || d.ctx.Err() != nil || status.Elsewhere != nil || above.Elsewhere != nil {
		return
	}
	if status.Halted() && status.LastTurn == nil {
		if outcome, _ := s.LastOutcome(); outcome.Reason == transcript.StopCutOff {
			return
		}
		above.Interrupts = -1 // nobody is waiting for this one, so it must not start the parent
	}
	order := child.Order{Owed: true}
	d.follow(parent, child.Adopt(s, order), order, above.Interrupts)
}
