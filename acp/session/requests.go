package session

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"battlelab/store/transcript"
)

var errNotAsked = errors.New("the agent is no longer asking that")

// request is a question that waits for its answer.
type request struct {
	transcript.Request
	// call is what a permission is for, in the conversation of whoever asks. A form has none.
	call  *call
	in    *recorder
	child string
	// allowed takes the answer to a dialog on the terminal route, which has no call.
	allowed chan<- bool
}

func (s *Session) asked(l *link, from string, raw transcript.Request) {
	r := request{Request: raw, in: s.root, child: from}
	if from != "" {
		child := s.tree.of(from).Child
		r.From = ChildName(child)
		// Qwen's subagents do not stream, and make their calls in the session's own conversation.
		if child.Streams || child.Call == "" || s.root.tools[raw.Call.ID] == nil {
			r.in = s.recorderOf(from)
		}
	}
	if r.Form == nil {
		r.call = r.in.tool(raw.Call)
		r.describe()
		r.Answers = slices.Clone(r.Answers)
		for i := range r.Answers {
			r.Answers[i].Name = r.in.revealed(r.Answers[i].Name)
		}
	} else {
		r.in.closeMessage() // or its last letters could stay held back while the user reads it
		r.Form = r.in.form(*r.Form)
	}
	if s.turn != nil && !s.turn.cancelled.IsZero() {
		l.dismiss(r)
		return
	}
	l.requests = append(l.requests, r)
}

func (r *request) describe() {
	entry := r.in.At(r.call.seq)
	r.Call = transcript.ToolUpdate{Tool: *entry.Tool, Output: &entry.Text}
}

// describeRequests fills in the requests that came ahead of their call. One that says what it is for never changes under the user's eyes.
func (l *link) describeRequests(c *call) {
	for i := range l.requests {
		if r := &l.requests[i]; r.call == c && r.Call.Command == "" && r.Call.Input == "" && r.Call.Diffs == nil {
			r.describe()
		}
	}
}

func (l *link) dismiss(r request) {
	l.conn.Dismiss(r.ID)
	if r.call != nil {
		r.in.cancelTool(r.call)
	}
}

func (r *recorder) form(form transcript.Form) *transcript.Form {
	form.Message, form.Fields = r.text(form.Message), slices.Clone(form.Fields)
	for i := range form.Fields {
		field := &form.Fields[i]
		field.Title, field.Description, field.Choices = r.text(field.Title), r.text(field.Description), r.choices(field.Choices)
		// A default is drawn, then sent back as it is, so one that cannot be drawn is left out.
		field.Default = slices.DeleteFunc(slices.Clone(field.Default), func(value string) bool { return r.text(value) != value })
	}
	return &form
}

func (r *recorder) choices(choices []transcript.Choice) []transcript.Choice {
	safe := make([]transcript.Choice, len(choices))
	for i, c := range choices {
		safe[i] = transcript.Choice{Value: c.Value, Name: firstLine(r.text(cmp.Or(c.Name, c.Value))), Description: r.text(c.Description)}
	}
	return safe
}

func (l *link) takeRequest(id int) {
	l.requests = slices.DeleteFunc(l.requests, func(r request) bool { return r.ID == id })
}

// answer runs reply on a request that is still open, and closes the request unless reply fails.
func (s *Session) answer(id int, reply func(*link, request) error) (err error) {
	err = errNotAsked
	s.edit(func() {
		l := s.link
		if l == nil || !l.running() {
			return
		}
		if i := slices.IndexFunc(l.requests, func(r request) bool { return r.ID == id }); i >= 0 {
			if err = reply(l, l.requests[i]); err == nil {
				l.takeRequest(id)
				l.heard = time.Now()
			}
		}
	})
	return err
}

// Choose answers a permission request. A rejection pauses the queue, and its reason, if any, is the next message.
func (s *Session) Choose(id int, answer transcript.Answer, reason string) error {
	return s.answer(id, func(l *link, r request) error { return s.choose(l, r, answer, reason) })
}

func (s *Session) choose(l *link, r request, answer transcript.Answer, reason string) error {
	if r.allowed != nil {
		r.allowed <- !answer.Rejects()
		return nil
	}
	if r.call == nil {
		return errNotAsked
	}
	l.conn.Choose(r.ID, answer)
	switch {
	case answer.Rejects():
		s.interrupt()
		if strings.TrimSpace(reason) != "" {
			s.putFirst(s.enqueue(Message{Text: reason, Author: transcript.ByUser}))
		}
	case answer.Kind == transcript.AllowOnce || answer.Kind == transcript.AllowAlways:
		r.in.mark(r.call.seq, transcript.InProgress) // most harnesses say nothing more until it has ended
	}
	return nil
}

// Submit answers a form.
func (s *Session) Submit(id int, filled transcript.Filled) error {
	return s.answer(id, func(l *link, r request) error {
		if r.Form == nil {
			return errNotAsked
		}
		return l.conn.Submit(id, r.Form, filled)
	})
}

// Decline refuses a request of either sort, for this once.
func (s *Session) Decline(id int) error {
	return s.answer(id, func(l *link, r request) error {
		switch reject, offered := r.Offer(transcript.RejectOnce); {
		case offered:
			return s.choose(l, r, reject, "")
		case r.Form != nil:
			l.conn.Decline(id)
		default:
			s.interrupt()
			l.dismiss(r)
		}
		return nil
	})
}
