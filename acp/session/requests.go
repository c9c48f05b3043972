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

func (s *Session) asked(l *link, from string, request transcript.Request) {
	r := s.recorderOf(l, from)
	if from != "" {
		request.From = s.childOf(l, from).title
	}
	if request.Form == nil {
		entry := r.At(r.tool(request.Call))
		request.Call = transcript.ToolUpdate{Tool: *entry.Tool, Output: &entry.Text}
		request.Answers = slices.Clone(request.Answers)
		for i := range request.Answers {
			request.Answers[i].Name = r.revealed(request.Answers[i].Name)
		}
	} else {
		request.Form = r.form(*request.Form)
	}
	if s.turn != nil && !s.turn.cancelled.IsZero() {
		l.conn.Dismiss(request.ID)
		r.cancelTool(request.Call.ID)
		return
	}
	l.requests = append(l.requests, request)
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
	l.requests = slices.DeleteFunc(l.requests, func(r transcript.Request) bool { return r.ID == id })
}

// answer runs reply on a request that is still open, and closes the request unless reply fails.
func (s *Session) answer(id int, reply func(*link, transcript.Request) error) (err error) {
	err = errNotAsked
	s.edit(func() {
		l := s.link
		if l == nil || l.conn == nil {
			return
		}
		if i := slices.IndexFunc(l.requests, func(r transcript.Request) bool { return r.ID == id }); i >= 0 {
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
	return s.answer(id, func(l *link, _ transcript.Request) error {
		l.conn.Choose(id, answer)
		if answer.Rejects() {
			s.interrupt()
			if strings.TrimSpace(reason) != "" {
				s.putFirst(s.enqueue(Message{Text: reason, Author: transcript.ByUser}))
			}
		}
		return nil
	})
}

// Submit answers a form.
func (s *Session) Submit(id int, filled transcript.Filled) error {
	return s.answer(id, func(l *link, request transcript.Request) error { return l.conn.Submit(id, request.Form, filled) })
}

// Decline refuses a request of either sort, for this once.
func (s *Session) Decline(id int) error {
	return s.answer(id, func(l *link, request transcript.Request) error {
		if reject, offered := request.Offer(transcript.RejectOnce); offered {
			l.conn.Choose(id, reject)
		} else if request.Form != nil {
			l.conn.Decline(id)
		} else {
			l.conn.Dismiss(id)
		}
		return nil
	})
}
