// Package endpoint is a scripted OpenAI-compatible server for battlelab's own questions. It listens on
// loopback and keeps every byte that it receives.
package endpoint

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"slices"
	"strings"
	"sync"
	"testing"

	"battlelab/acp"
)

// Call is one request.
type Call struct {
	Model, Instructions, Input string
	// Raw is the request as it came, with its headers.
	Raw string
}

// Server stops when its test ends.
type Server struct {
	// URL is the base URL.
	URL string

	mu     sync.Mutex
	calls  []Call
	handle func(http.ResponseWriter, *http.Request, Call)
}

// Start runs a server that replies {"ok": true} until it is told otherwise.
func Start(t testing.TB) *Server {
	s := &Server{}
	s.Says(`{"ok": true}`)
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL = server.URL + "/v1"
	return s
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	raw, _ := httputil.DumpRequest(r, true) // a broken request shows as an empty call
	body, _ := io.ReadAll(r.Body)
	chat := acp.Peek[struct {
		Model    string
		Messages [2]struct{ Content string }
	}](body)
	call := Call{Model: chat.Model, Instructions: chat.Messages[0].Content, Input: chat.Messages[1].Content, Raw: string(raw)}
	s.mu.Lock()
	s.calls = append(s.calls, call)
	handle := s.handle
	s.mu.Unlock()
	handle(w, r, call)
}

// Settings is the [ai] table that names the server, with the models "big" and "small".
func (s *Server) Settings() string {
	return fmt.Sprintf("[ai]\nbase_url = %q\nmodel = \"big\"\ncheap_model = \"small\"\n", s.URL)
}

// Says gives every call one reply.
func (s *Server) Says(reply string) { s.Answers(func(Call) string { return reply }) }

// Answers works out the reply to each call.
func (s *Server) Answers(reply func(Call) string) {
	s.Handle(func(w http.ResponseWriter, _ *http.Request, call Call) { Complete(w, reply(call), "stop") })
}

// Handle takes over the responses, for failures.
func (s *Server) Handle(handle func(http.ResponseWriter, *http.Request, Call)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handle = handle
}

// Complete writes a chat completion.
func Complete(w io.Writer, reply, finishReason string) {
	content, _ := json.Marshal(reply) // a string always encodes
	fmt.Fprintf(w, `{"choices": [{"message": {"role": "assistant", "content": %s}, "finish_reason": %q}]}`, content, finishReason)
}

// Calls lists the requests so far, oldest first.
func (s *Server) Calls() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

// Received is every byte so far, and each message decoded.
func (s *Server) Received() string {
	var all strings.Builder
	for _, call := range s.Calls() {
		all.WriteString(call.Raw + call.Instructions + call.Input)
	}
	return all.String()
}
