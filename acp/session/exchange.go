package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"battlelab/store/transcript"
)

var errNotSent = errors.New("the message was held back, and not sent")

// Outcome is what came of a message.
type Outcome struct {
	// Reply is all that the agent said.
	Reply string
	// Reason is "" if the message began no turn.
	Reason transcript.StopReason
}

// Receipt follows one message, whatever else is sent to its session meanwhile.
type Receipt struct {
	session *Session
	// seq is the message's place in the conversation, or -1 until it has one. The session's lock guards it.
	seq int
}

// Post sends a message by [Session.Send], or a template by [Session.SendWhenStarted], and gives its receipt.
func (s *Session) Post(ctx context.Context, message Message) (*Receipt, error) {
	message.receipt = &Receipt{session: s, seq: -1}
	if message.filled != nil {
		return message.receipt, s.SendWhenStarted(ctx, message)
	}
	return message.receipt, s.Send(message)
}

// Exchange sends a message and waits until the session has halted. Each request of the agent's
// goes to answer, once. A failed turn gives its cause as the error, beside what there is of a reply.
func (s *Session) Exchange(ctx context.Context, message Message, answer func(transcript.Request)) (Outcome, error) {
	receipt, err := s.Post(ctx, message)
	if err != nil {
		return Outcome{}, err
	}
	if err := receipt.Halt(ctx, answer); err != nil {
		return Outcome{Reason: transcript.StopCancelled}, err
	}
	return receipt.Outcome()
}

// Halt waits until the session has halted, and no supervisor is about to send more.
// Each request of the agent's goes to asked, once.
func (s *Session) Halt(ctx context.Context, asked func(transcript.Request)) error {
	return s.halt(ctx, asked, func(status Status) bool { return status.Halted() && !status.Driven })
}

// Halt is [Session.Halt] for one message, so it does not wait for a supervisor's later rounds.
func (r *Receipt) Halt(ctx context.Context, asked func(transcript.Request)) error {
	return r.session.halt(ctx, asked, Status.Halted)
}

// Sent reports whether the message has reached the conversation.
func (r *Receipt) Sent() bool {
	r.session.mu.Lock()
	defer r.session.mu.Unlock()
	return r.seq >= 0
}

func (s *Session) halt(ctx context.Context, asked func(transcript.Request), halted func(Status) bool) error {
	seen := map[int]bool{}
	_, err := s.Await(ctx, func(status Status) bool {
		for _, request := range status.Requests {
			if !seen[request.ID] {
				seen[request.ID] = true
				asked(request)
			}
		}
		return halted(status)
	})
	return err
}

// watch returns the status, and a channel that is closed when it has changed.
func (s *Session) watch() (Status, <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.watched == nil {
		s.watched = make(chan struct{})
	}
	return s.status(), s.watched
}

// Outcome is what came of the message, once its session has halted.
func (r *Receipt) Outcome() (Outcome, error) {
	s := r.session
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.seq < 0 {
		return Outcome{}, cmp.Or(s.problem, errNotSent)
	}
	return s.outcome(r.seq, false)
}

// Onward is [Receipt.Outcome] together with the turns that followed: all that was said, and how the last one ended.
func (r *Receipt) Onward() (Outcome, error) {
	s := r.session
	s.mu.Lock()
	defer s.mu.Unlock()
	if r.seq < 0 {
		return Outcome{}, cmp.Or(s.problem, errNotSent)
	}
	return s.outcome(r.seq, true)
}

// LastOutcome is what came of the last message sent, if any.
func (s *Session) LastOutcome() (Outcome, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for seq := s.root.Len() - 1; seq >= 0; seq-- {
		if s.root.At(seq).Kind == transcript.KindUser {
			return s.outcome(seq, false)
		}
	}
	return Outcome{}, s.problem
}

// outcome reads the conversation from a message up to the one that begins the next turn, or onward to its end.
func (s *Session) outcome(message int, onward bool) (outcome Outcome, err error) {
	var said []string
	var cause string
	for seq := message + 1; seq < s.root.Len(); seq++ {
		entry := s.root.At(seq)
		if entry.Kind == transcript.KindUser && outcome.Reason != "" && !onward {
			break
		}
		switch {
		case entry.Kind == transcript.KindAgent && strings.TrimSpace(entry.Text) != "":
			said = append(said, strings.Trim(entry.Text, "\n"))
		case entry.Kind == transcript.KindTurnEnd:
			outcome.Reason, cause = entry.End.Reason, entry.Text
		}
	}
	outcome.Reply = strings.Join(said, "\n\n")
	if outcome.Reason != transcript.StopError {
		return outcome, nil
	}
	if cause == reportAbove && said != nil {
		cause = "the model failed: " + said[len(said)-1]
	}
	return outcome, cmp.Or(s.problem, errors.New(cause))
}

// Flush stores the session now, for another process that is about to read it.
func (s *Session) Flush() error { return s.save() }

// Live lists the sessions that have a process here, stored yet or not.
func (m *Manager) Live() (live []Status) {
	for _, s := range m.all() {
		live = append(live, s.Status())
	}
	return slices.DeleteFunc(live, func(status Status) bool { return !status.State.Live() })
}

// Revealed is text for the user to approve: masked, with its control characters made visible.
func (m *Manager) Revealed(raw string) string { return m.newRecorder().revealed(raw) }
