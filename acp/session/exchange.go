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
	Reply  string
	Reason transcript.StopReason
}

// Exchange sends a message and waits until the session has halted. Each request of the agent's
// goes to answer, once. A failed turn gives its cause as the error, beside what there is of a reply.
func (s *Session) Exchange(ctx context.Context, message Message, answer func(transcript.Request)) (Outcome, error) {
	before := s.Status().LastTurn
	send := s.Send
	if message.filled != nil {
		send = func(message Message) error { return s.SendWhenStarted(ctx, message) }
	}
	if err := send(message); err != nil {
		return Outcome{}, err
	}
	answered := map[int]bool{}
	status, err := s.Await(ctx, func(status Status) bool {
		for _, request := range status.Requests {
			if !answered[request.ID] {
				answered[request.ID] = true
				answer(request)
			}
		}
		return status.Halted()
	})
	if err != nil {
		return Outcome{Reason: transcript.StopCancelled}, err
	}
	return s.outcome(status.LastTurn != before, status.Problem)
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

// outcome reads the conversation back to the last message sent.
func (s *Session) outcome(turnEnded bool, problem error) (Outcome, error) {
	if !turnEnded {
		return Outcome{Reason: transcript.StopError}, cmp.Or(problem, errNotSent)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	var said []string
	var cause string
	for seq := s.root.Len() - 1; s.root.At(seq).Kind != transcript.KindUser; seq-- {
		switch entry := s.root.At(seq); {
		case entry.Kind == transcript.KindAgent && strings.TrimSpace(entry.Text) != "":
			said = append(said, strings.Trim(entry.Text, "\n"))
		case entry.Kind == transcript.KindTurnEnd:
			cause = entry.Text
		}
	}
	slices.Reverse(said)
	outcome := Outcome{Reply: strings.Join(said, "\n\n"), Reason: s.lastTurn.Reason}
	if outcome.Reason == transcript.StopError {
		if cause == reportAbove && said != nil {
			cause = "the model failed: " + said[len(said)-1]
		}
		return outcome, cmp.Or(problem, errors.New(cause))
	}
	return outcome, nil
}
