package model

import (
	"context"
	"iter"
	"slices"
	"strings"
)

const (
	// Unscripted is the reply when no script matches, or its steps have run out.
	Unscripted = "Nothing more is scripted."
	// Title is the reply when a harness asks for a name for the conversation.
	Title = "Scripted title"
)

// A Step is one reply of the model. Its parts stream in the order of the fields.
type Step struct {
	Think string
	Text  string
	Hold  *Hold
	Calls Calls

	status int
}

// Fail is a step that answers with an HTTP error. The harnesses give up on 400
// at once, and retry 429 and 5xx for a long time.
func Fail(status int, message string) Step {
	return Step{Text: message, status: status}
}

// On scripts the replies that follow a user message containing marker: the
// first step answers that message, and each later one the next request, whether
// a tool's result or a message with no marker caused it. The newest marker in a
// conversation wins.
func (s *Server) On(marker string, steps ...Step) {
	s.t.Helper()
	replies := make([]reply, len(steps))
	for i, step := range steps {
		calls, ok := step.Calls.using(s.toolbox)
		if !ok {
			s.t.Fatalf("step %d of %q makes a call that %T has no tool for; ask Supports first", i+1, marker, s.toolbox)
		}
		replies[i] = reply{think: step.Think, text: step.Text, hold: step.Hold, calls: calls, status: step.status}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.scripts[marker] = replies
}

// ScriptAsides makes scripts answer asides too. A harness whose tools are
// switched off makes requests that look like those for a title.
func (s *Server) ScriptAsides() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.scriptsAsides = true
}

// Supports reports whether this model's harness has a tool for each of calls.
func (s *Server) Supports(calls Calls) bool {
	_, ok := calls.using(s.toolbox)
	return ok
}

// A reply is a step in one harness's terms.
type reply struct {
	think  string
	text   string
	hold   *Hold
	calls  []toolCall
	status int
}

// words yields the text as it streams, pausing at the hold.
func (r reply) words(ctx context.Context) iter.Seq[string] {
	return func(yield func(string) bool) {
		say := func(text string) bool {
			for word := range strings.SplitAfterSeq(text, " ") {
				if word != "" && !yield(word) {
					return false
				}
			}
			return true
		}
		if say(r.text) && r.hold != nil && r.hold.wait(ctx) {
			say(r.hold.rest)
		}
	}
}

func (r reply) hasText() bool { return r.text != "" || r.hold != nil }

func (r reply) fullText(ctx context.Context) string {
	return strings.Join(slices.Collect(r.words(ctx)), "")
}

func (s *Server) replyTo(req Request) reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	if req.Aside && !s.scriptsAsides {
		return req.asideReply
	}

	var script []reply
	step, previous := 0, user
	for _, p := range req.history {
		if p.from == assistant && previous != assistant {
			step++
		}
		previous = p.from
		if marker := s.lastMarker(p); marker != "" {
			script, step = s.scripts[marker], 0
		}
	}
	if step < len(script) {
		return script[step]
	}
	return reply{text: Unscripted}
}

// lastMarker finds the marker that ends last in a user's text, preferring the
// longer of two that end together.
func (s *Server) lastMarker(p part) (last string) {
	if p.from != user {
		return ""
	}
	lastEnd := 0
	for marker := range s.scripts {
		at := strings.LastIndex(p.text, marker)
		end := at + len(marker)
		if at >= 0 && (end > lastEnd || end == lastEnd && len(marker) > len(last)) {
			last, lastEnd = marker, end
		}
	}
	return last
}
