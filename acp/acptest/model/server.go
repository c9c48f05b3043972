// Package model is a scripted language model for tests. It listens on loopback
// and speaks Anthropic Messages, OpenAI Responses, OpenAI chat completions and
// Gemini generateContent, so a real harness can run whole turns against it.
//
// A script is written once and runs on every harness:
//
//	m.On("make a file",
//		model.Step{Text: "I will.", Calls: model.Shell("touch made.txt")},
//		model.Step{Text: "It is there."})
//
// The server keeps no place in a script. It works the step out from the history
// in each request, so retries, resumed sessions and subagents need no care.
package model

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
)

// Server is a running scripted model. It stops when its test ends.
type Server struct {
	// URL is the server's address, without a path.
	URL string

	t       testing.TB
	toolbox Toolbox

	mu       sync.Mutex
	scripts  map[string][]reply
	requests []Request
	recorded chan struct{} // closed and replaced by each request

	scriptsAsides bool
}

// Start runs a model whose scripts call the tools in toolbox.
func Start(t testing.TB, toolbox Toolbox) *Server {
	s := &Server{t: t, toolbox: toolbox, scripts: map[string][]reply{}, recorded: make(chan struct{})}

	mux := http.NewServeMux()
	mux.Handle("POST /v1/messages", s.speak(anthropic{}))
	mux.Handle("POST /v1/responses", s.speak(responses{}))
	mux.Handle("POST /v1/chat/completions", s.speak(chat{}))
	mux.Handle("POST /v1beta/models/{method}", s.speak(gemini{}))

	server := httptest.NewUnstartedServer(mux)
	// The test's context ends before its cleanups, which frees any held reply.
	server.Config.BaseContext = func(net.Listener) context.Context { return t.Context() }
	server.Start()
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// A format is one vendor's wire format.
type format interface {
	// read fills in what req.Body says.
	read(req *Request) error
	stream(out eventStream, req Request, r reply)
	// whole is the body that answers a request in one piece.
	whole(req Request, r reply) any
}

func (s *Server) speak(f format) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // the client hung up
		}
		req := Request{Path: r.URL.Path, Header: r.Header, Body: body}
		if err := f.read(&req); err != nil {
			writeError(w, http.StatusBadRequest, fmt.Sprintf("the scripted model cannot read this request: %v", err))
			return
		}
		s.record(req)

		switch reply := s.replyTo(req); {
		case reply.status != 0:
			writeError(w, reply.status, reply.text)
		case req.streaming:
			f.stream(newEventStream(r.Context(), w), req, reply)
		default:
			reply.text = reply.fullText(r.Context())
			writeJSON(w, http.StatusOK, f.whole(req, reply))
		}
	}
}
