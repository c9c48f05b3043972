package model

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"
)

// A Request is one call that the model received.
type Request struct {
	Path   string
	Header http.Header
	Body   []byte
	// Aside marks a request made beside the conversation, for a title or a review.
	// It gets a fixed answer, not a step of a script.
	Aside bool

	asideReply reply
	model      string
	streaming  bool
	tools      []string
	history    []part
}

type role int

const (
	user role = iota
	assistant
	tool
	system
)

// A part is one block of a conversation, whatever format it came in.
type part struct {
	from  role
	text  string
	image bool
}

func roleNamed(name string) role {
	switch name {
	case "user":
		return user
	case "assistant", "model":
		return assistant
	case "tool":
		return tool
	default:
		return system
	}
}

// UserTexts lists the blocks of text sent in the user's role, oldest first.
// Harnesses put context of their own among them.
func (r Request) UserTexts() []string { return r.texts(user) }

// ToolResults lists the text that tools have returned, oldest first.
func (r Request) ToolResults() []string { return r.texts(tool) }

// Tools names the tools on offer.
func (r Request) Tools() []string { return r.tools }

// HasImage reports whether the conversation holds an image.
func (r Request) HasImage() bool {
	return slices.ContainsFunc(r.history, func(p part) bool { return p.image })
}

// Count says how often text occurs in the user's messages.
func (r Request) Count(text string) (n int) {
	for _, said := range r.UserTexts() {
		n += strings.Count(said, text)
	}
	return n
}

func (r Request) texts(from role) (texts []string) {
	for _, p := range r.history {
		if p.from == from && p.text != "" {
			texts = append(texts, p.text)
		}
	}
	return texts
}

// Requests returns every request so far, oldest first.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Saw reports whether any request, asides included, had text in a user message.
func (s *Server) Saw(text string) bool {
	return slices.ContainsFunc(s.Requests(), func(r Request) bool { return r.Count(text) > 0 })
}

// WaitFor returns the newest request of a conversation with text in a user
// message, waiting for one if need be.
func (s *Server) WaitFor(t testing.TB, text string) Request {
	t.Helper()
	timeout := time.After(patience)
	for {
		s.mu.Lock()
		requests, recorded := s.requests, s.recorded
		s.mu.Unlock()
		for _, r := range slices.Backward(requests) {
			if !r.Aside && r.Count(text) > 0 {
				return r
			}
		}
		select {
		case <-recorded:
		case <-timeout:
			t.Fatalf("none of the model's %d requests had %.200q in a user message", len(requests), text)
		}
	}
}

func (s *Server) record(r Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, r)
	close(s.recorded)
	s.recorded = make(chan struct{})
}
