// Package child is the one way in which a session works for another: open it, send, wait until it halts, take its answer.
package child

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"battlelab/acp/session"
	"battlelab/store/transcript"
)

// ErrStopped and ErrCutOff come beside what there is of an answer.
var (
	ErrStopped = errors.New("it was stopped before it had finished")
	ErrCutOff  = errors.New("battlelab ended before it had finished")
)

// Order is a session to open and the message to give it.
type Order struct {
	// Spec's Title, if any, names the session and its row, whatever the harness would call it.
	Spec    session.Spec
	Message session.Message
	// Parent may be nil.
	Parent *session.Session
	// Kind is ChildDelegate unless it is ChildSpawn.
	Kind transcript.ChildKind
	// Under is the row of the parent's tree that it goes below.
	Under, Phase string
	// Asked is given each request, once, while somebody waits for the answer. nil leaves requests to the user.
	Asked func(*session.Session, transcript.Request)
	// Owed says that the answer will go to the parent as a message.
	Owed bool
}

// Answer is what a child said. Tokens is 0 and Cost nil where they are unknown.
type Answer struct {
	Text   string
	Took   time.Duration
	Tokens int
	Cost   *transcript.Cost
}

// Child is a session that has been sent a message. A delegate's row runs until Answer or Release.
type Child struct {
	Session *session.Session
	// Release lets the parent halt.
	Release func()

	asked   func(*session.Session, transcript.Request)
	outcome func() (session.Outcome, error)
	began   time.Time
	before  session.Figures
}

// Open launches a session, lists it in its parent's tree, and sends the message.
func Open(ctx context.Context, m *session.Manager, order Order) (*Child, error) {
	if err := cmp.Or(context.Cause(ctx), order.Message.Check()); err != nil {
		return nil, err
	}
	if order.Parent != nil {
		if by := order.Parent.Status().Elsewhere; by != nil {
			return nil, fmt.Errorf("this session is live in %v; do it there", by)
		}
		order.Spec.Parent = order.Parent.ID()
	}
	s, err := m.Launch(order.Spec)
	if err != nil {
		return nil, err
	}
	s.Join(session.Seat{
		Kind: cmp.Or(order.Kind, transcript.ChildDelegate), Under: order.Under, Phase: order.Phase,
		Title: cmp.Or(order.Spec.Title, order.Message.Text),
	})
	c, err := Send(ctx, s, order)
	if err != nil {
		s.Stop()
		return nil, err
	}
	if order.Spec.Title != "" {
		_ = m.Rename(s.ID(), order.Spec.Title) // at worst the harness names it
	}
	if order.Parent != nil {
		_ = order.Parent.Flush() // so that no crash leaves a child that no tree lists; a failure shows in the status
	}
	return c, nil
}

// Send gives a child that is already open another message. Of the order, it uses Message, Kind, Asked and Owed.
func Send(ctx context.Context, s *session.Session, order Order) (*Child, error) {
	c := Adopt(s, order)
	if order.Kind == transcript.ChildSpawn {
		defer c.Release()
	}
	receipt, err := s.Post(ctx, order.Message)
	if err != nil {
		c.Release()
		return nil, err
	}
	c.outcome = receipt.Onward
	return c, nil
}

// Adopt is [Send] for a child that already has its message.
func Adopt(s *session.Session, order Order) *Child {
	c := Last(s)
	c.Release, c.asked = sync.OnceFunc(s.Expect(order.Owed)), order.Asked
	return c
}

// Last is for the answer to the last message that a session was sent. It keeps no parent waiting.
func Last(s *session.Session) *Child {
	return &Child{Session: s, Release: func() {}, outcome: s.LastOutcome, began: time.Now(), before: s.Status().Figures}
}

// Answer waits until the child halts. The end of ctx cancels its turn. A failure or a stop is the error.
func (c *Child) Answer(ctx context.Context) (Answer, error) {
	defer c.Release()
	answer, err := c.Wait(ctx)
	if ctx.Err() != nil && err != nil {
		c.Session.Cancel()
	}
	return answer, err
}

// Wait is [Child.Answer] that neither cancels nor releases, for a caller that must act before the parent may halt.
func (c *Child) Wait(ctx context.Context) (Answer, error) {
	left := c.Session.Halt(ctx, func(request transcript.Request) {
		if c.asked != nil {
			c.asked(c.Session, request)
		}
	})
	outcome, err := c.outcome()
	status := c.Session.Status()
	switch {
	case left != nil:
		err = left
	case outcome.Reason == transcript.StopCutOff:
		err = ErrCutOff
	case outcome.Reason == transcript.StopCancelled, outcome.Reason == "" && status.State == session.Detached:
		err = ErrStopped
	}
	return c.measured(outcome.Reply, status.Figures), err
}

func (c *Child) measured(text string, now session.Figures) Answer {
	answer := Answer{Text: text, Took: time.Since(c.began)}
	if !now.TokensPartial {
		answer.Tokens = now.Tokens - c.before.Tokens
	}
	if now.Cost != nil && !now.CostPartial {
		if answer.Cost = new(*now.Cost); c.before.Cost != nil {
			answer.Cost.Amount -= c.before.Cost.Amount
		}
	}
	return answer
}
