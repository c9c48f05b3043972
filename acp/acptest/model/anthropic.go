package model

import "encoding/json"

// anthropic is the Anthropic Messages API, which Claude Code speaks.
type anthropic struct{}

type anthropicEvent struct {
	Type    string            `json:"type"`
	Index   *int              `json:"index,omitempty"`
	Message *anthropicMessage `json:"message,omitempty"`
	Block   anthropicBlock    `json:"content_block,omitzero"`
	Delta   anthropicDelta    `json:"delta,omitzero"`
	Usage   anthropicUsage    `json:"usage,omitzero"`
}

type anthropicMessage struct {
	ID         string           `json:"id"`
	Type       string           `json:"type"`
	Role       string           `json:"role"`
	Model      string           `json:"model"`
	Content    []anthropicBlock `json:"content"`
	StopReason string           `json:"stop_reason,omitempty"`
	Usage      anthropicUsage   `json:"usage"`
}

type anthropicBlock struct {
	Type     string          `json:"type"`
	Text     *string         `json:"text,omitempty"`
	Thinking *string         `json:"thinking,omitempty"`
	ID       string          `json:"id,omitempty"`
	Name     string          `json:"name,omitempty"`
	Input    json.RawMessage `json:"input,omitempty"`
}

type anthropicDelta struct {
	Type        string `json:"type,omitempty"`
	Text        string `json:"text,omitempty"`
	Thinking    string `json:"thinking,omitempty"`
	Signature   string `json:"signature,omitempty"`
	PartialJSON string `json:"partial_json,omitempty"`
	StopReason  string `json:"stop_reason,omitempty"`
}

type anthropicUsage struct {
	Input  int `json:"input_tokens"`
	Cached int `json:"cache_read_input_tokens"`
	Output int `json:"output_tokens"`
}

func (anthropic) read(req *Request) error {
	req.asideReply.text = titleJSON
	return readConversation(req)
}

func (anthropic) message(req Request) anthropicMessage {
	return anthropicMessage{
		ID: newID("msg"), Type: "message", Role: "assistant", Model: req.model, Content: []anthropicBlock{},
		Usage: anthropicUsage{InputTokens - CachedTokens, CachedTokens, OutputTokens},
	}
}

func (a anthropic) whole(req Request, r reply) any {
	message := a.message(req)
	message.Content, message.StopReason = []anthropicBlock{{Type: "text", Text: &r.text}}, "end_turn"
	return message
}

func (a anthropic) stream(out eventStream, req Request, r reply) {
	index := 0
	send := func(e anthropicEvent) { out.event(e.Type, encode(e)) }
	start := func(b anthropicBlock) { send(anthropicEvent{Type: "content_block_start", Index: &index, Block: b}) }
	add := func(d anthropicDelta) { send(anthropicEvent{Type: "content_block_delta", Index: &index, Delta: d}) }
	stop := func() {
		send(anthropicEvent{Type: "content_block_stop", Index: &index})
		index++
	}

	message := a.message(req)
	send(anthropicEvent{Type: "message_start", Message: &message})
	if r.think != "" {
		start(anthropicBlock{Type: "thinking", Thinking: new("")})
		add(anthropicDelta{Type: "thinking_delta", Thinking: r.think})
		add(anthropicDelta{Type: "signature_delta", Signature: "scripted"})
		stop()
	}
	if r.hasText() {
		start(anthropicBlock{Type: "text", Text: new("")})
		for word := range r.words(out.ctx) {
			add(anthropicDelta{Type: "text_delta", Text: word})
		}
		stop()
	}
	reason := "end_turn"
	for _, call := range r.calls {
		start(anthropicBlock{Type: "tool_use", ID: newID("toolu"), Name: call.name, Input: encode(struct{}{})})
		add(anthropicDelta{Type: "input_json_delta", PartialJSON: string(call.args)})
		stop()
		reason = "tool_use"
	}
	send(anthropicEvent{Type: "message_delta", Delta: anthropicDelta{StopReason: reason}, Usage: message.Usage})
	send(anthropicEvent{Type: "message_stop"})
}
