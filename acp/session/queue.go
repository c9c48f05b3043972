package session

import (
	"slices"

	"battlelab/store/transcript"
)

// Queued is a message that waits for its turn.
type Queued struct {
	ID int
	// Message is as it will be sent. Shown is the start of its text, safe to draw.
	Message Message
	Shown   string
	// Paused keeps it back until the user lets it go. It was written before
	// a cancel, a rejection or an error, and may no longer be wanted.
	Paused bool

	// pressed lets it go to a program whose state is unknown, and discards over half-typed text.
	pressed, discards bool
	// offered is set for a message from [Session.Offer].
	offered bool
}

func (s *Session) enqueue(message Message) Queued {
	s.manager.remember(s, message)
	return s.number(message)
}

func (s *Session) number(message Message) Queued {
	s.queued++
	return Queued{ID: s.queued, Message: message, Shown: firstLine(s.manager.Redactor.Text(message.Text))}
}

// due is the index of the next message to send, or -1.
func (s *Session) due() int {
	if s.link != nil && s.link.console != nil {
		// One sent by a key does not wait behind those that need a key.
		if i := slices.IndexFunc(s.queue, func(q Queued) bool { return q.due() && q.pressed }); i >= 0 {
			return i
		}
	}
	return slices.IndexFunc(s.queue, Queued.due)
}

func (q Queued) due() bool { return !q.Paused }

// pauseQueue drops a supervisor's message, which is written afresh when it is next wanted.
func (s *Session) pauseQueue() {
	s.queue = slices.DeleteFunc(s.queue, func(q Queued) bool { return q.Message.Author == transcript.BySupervisor })
	for i := range s.queue {
		s.queue[i].Paused = true
	}
}

func (s *Session) putFirst(q Queued) { s.queue = slices.Insert(s.queue, 0, q) }

func (s *Session) take(id int) (Queued, bool) {
	i := slices.IndexFunc(s.queue, func(q Queued) bool { return q.ID == id })
	if i < 0 {
		return Queued{}, false
	}
	q := s.queue[i]
	s.queue = slices.Delete(s.queue, i, i+1)
	return q, true
}

// ResumeQueue lets the paused messages go, in order.
func (s *Session) ResumeQueue() {
	s.edit(func() {
		for i := range s.queue {
			s.queue[i].Paused = false
			s.start()
		}
	})
}

// Unqueue takes a message back, and reports whether it was still waiting.
func (s *Session) Unqueue(id int) (Message, bool) {
	var q Queued
	var ok bool
	s.edit(func() { q, ok = s.take(id) })
	return q.Message, ok
}

// SendNow adds a queued message to the running turn where the harness can steer, and otherwise makes it the next.
func (s *Session) SendNow(id int) {
	s.edit(func() {
		q, ok := s.take(id)
		if !ok {
			return
		}
		q.Paused, q.pressed, q.discards = false, s.blind(), s.status().HalfTyped
		if s.status().Steers && s.turn.delivered {
			l := s.link
			s.spawn(func() { s.steer(l, q) })
			return
		}
		s.putFirst(q)
		s.start()
	})
}

func (s *Session) steer(l *link, q Queued) {
	joined := false
	prompt, left, err := s.prepare(q.Message, l.conn.Agent)
	unmark := func() {}
	if err == nil {
		unmark, err = s.mark(prompt.Text)
	}
	if err == nil {
		err = l.conn.Steer(l.ctx, prompt, func() {
			s.edit(func() {
				joined = true
				s.manager.countUse(q.Message)
				s.root.said(q.Message)
				s.root.warn(left)
			})
		})
	}
	s.edit(func() {
		if joined {
			return
		}
		if err == nil {
			unmark() // after an error, it may have been delivered all the same
		}
		if q.Paused = err != nil; q.Paused && l.ready {
			s.root.notice(transcript.Error, "The message could not join the turn, and is back in the queue: "+err.Error())
		}
		s.putFirst(q)
	})
}
