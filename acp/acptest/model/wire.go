package model

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// Every reply reports this usage. The cached and reasoning tokens are part of
// the input and output.
const (
	InputTokens     = 1200
	CachedTokens    = 200
	OutputTokens    = 50
	ReasoningTokens = 10
)

const titleJSON = `{"title":"` + Title + `"}`

func newID(prefix string) string { return prefix + "_" + rand.Text() }

func encode(v any) json.RawMessage {
	data, err := json.Marshal(v)
	if err != nil {
		panic(fmt.Sprintf("model: encoding %T: %v", v, err))
	}
	return data
}

// Write errors are dropped in this file: they mean that the harness hung up,
// which is how it cancels.

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(encode(body))
}

// writeError sends a body that has the fields of every vendor's error.
func writeError(w http.ResponseWriter, status int, message string) {
	type detail struct {
		Type    string `json:"type"`
		Code    int    `json:"code"`
		Message string `json:"message"`
	}
	writeJSON(w, status, struct {
		Type  string `json:"type"`
		Error detail `json:"error"`
	}{"error", detail{"invalid_request_error", status, message}})
}

// An eventStream sends server-sent events, each at once.
type eventStream struct {
	ctx context.Context
	w   http.ResponseWriter
}

func newEventStream(ctx context.Context, w http.ResponseWriter) eventStream {
	w.Header().Set("Content-Type", "text/event-stream")
	return eventStream{ctx, w}
}

func (s eventStream) event(name string, data []byte) {
	fmt.Fprintf(s.w, "event: %s\n", name)
	s.data(data)
}

func (s eventStream) data(data []byte) {
	fmt.Fprintf(s.w, "data: %s\n\n", data)
	_ = http.NewResponseController(s.w).Flush()
}

// content is a message's content in Anthropic's format and both of OpenAI's:
// a list of blocks, or a string that stands for one block of text.
type content []struct {
	Type    string  `json:"type"`
	Text    string  `json:"text"`
	Content content `json:"content"`
	// A Codex subagent gets its task here, exactly as the model wrote it.
	Task string `json:"encrypted_content"`
}

func (c *content) UnmarshalJSON(data []byte) error {
	type blocks content
	if data[0] != '"' {
		return json.Unmarshal(data, (*blocks)(c))
	}
	*c = make(content, 1)
	return json.Unmarshal(data, &(*c)[0].Text)
}

// parts is never empty: a reply made only of tool calls still counts as a step.
func (c content) parts(from role) (parts []part) {
	if len(c) == 0 {
		return []part{{from: from}}
	}
	for _, block := range c {
		if block.Type == "tool_result" {
			parts = append(parts, block.Content.parts(tool)...)
		} else {
			parts = append(parts, part{from, block.Text + block.Task, strings.Contains(block.Type, "image")})
		}
	}
	return parts
}

// A conversation is what Anthropic's requests and chat completions share.
type conversation struct {
	Model  string `json:"model"`
	Stream bool   `json:"stream"`
	Tools  []struct {
		Function chatFunction `json:"function"` // chat completions only
	} `json:"tools"`
	Messages []struct {
		Role    string  `json:"role"`
		Content content `json:"content"`
	} `json:"messages"`
}

func readConversation(req *Request) error {
	var c conversation
	if err := json.Unmarshal(req.Body, &c); err != nil {
		return err
	}
	req.model, req.streaming, req.Aside = c.Model, c.Stream, len(c.Tools) == 0
	for _, offered := range c.Tools {
		req.tools = append(req.tools, offered.Function.Name)
	}
	for _, m := range c.Messages {
		req.history = append(req.history, m.Content.parts(roleNamed(m.Role))...)
	}
	return nil
}
