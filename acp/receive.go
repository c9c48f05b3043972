package acp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"battlelab/store/transcript"
)

// incoming is any message, flattened far enough that chunks and tool calls, by far the commonest, need no second look at the line.
type incoming struct {
	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Result json.RawMessage `json:"result"`
	Error  json.RawMessage `json:"error"`
	Params struct {
		SessionID string          `json:"sessionId"`
		RequestID json.RawMessage `json:"requestId"`
		Update    struct {
			toolCall
			Sort      string `json:"sessionUpdate"`
			MessageID string `json:"messageId"`
		} `json:"update"`
	} `json:"params"`
}

// Update is the part of a wire update in which harnesses differ.
type Update struct {
	// Kind is the update's sessionUpdate, or the method of a vendor's message, which alone has Params.
	Kind   string
	Params json.RawMessage
	// Meta is the update's _meta. RawInput and RawOutput are set for a tool call.
	Meta, RawInput, RawOutput json.RawMessage
}

// Dialect sees each update with the event that it means by the protocol, which may be nil, and emits what it means for this harness.
// It also sees the end of a turn, with an empty update.
type Dialect func(update Update, event transcript.Event, emit func(transcript.Event))

func (c *Client) receive(line []byte) {
	var message incoming
	if decode(line, &message) != nil {
		c.stray(line)
		return
	}
	switch {
	case message.Method == "":
		if !c.wire.answered(message.ID, message.Result, message.Error) {
			c.stray(line)
		}
	case given(message.ID):
		c.vendor(&message, line)
		c.serve(&message, line)
	case message.Method == sdk.ClientMethodSessionUpdate:
		c.update(&message, line)
	case message.Method == methodQuota:
		c.emit("", limits(line))
	case message.Method == sdk.ProtocolMethodCancelRequest:
		c.withdraw(message.Params.RequestID)
	default:
		c.vendor(&message, line)
	}
}

// vendor hands a message outside the protocol to the dialect. A request is refused all the same.
func (c *Client) vendor(message *incoming, line []byte) {
	if !strings.HasPrefix(message.Method, "_") {
		return
	}
	params, _ := paramsOf[json.RawMessage](line) // the line has been decoded once
	session := cmp.Or(message.Params.SessionID, c.Conversation())
	c.interpret(Update{Kind: message.Method, Params: params}, nil, func(event transcript.Event) { c.emit(session, event) })
}

func (c *Client) stray(line []byte) { fmt.Fprintf(c.config.Stray, "%s\n", line) }

var chunkKinds = map[string]transcript.Kind{
	"user_message_chunk":  transcript.KindUser,
	"agent_message_chunk": transcript.KindAgent,
	"agent_thought_chunk": transcript.KindThought,
}

// textOf reads a content block, if it is text.
func textOf(content json.RawMessage) (string, bool) {
	var block struct {
		Type string `json:"type"`
		Text string `json:"text"`
	}
	err := decode(content, &block)
	return block.Text, err == nil && block.Type == "text"
}

// forUser is false for a content block that is meant only for the model.
func forUser(content json.RawMessage) bool {
	audience := Peek[struct{ Annotations struct{ Audience []string } }](content).Annotations.Audience
	return len(audience) == 0 || slices.Contains(audience, "user")
}

func (c *Client) update(message *incoming, line []byte) {
	event, err := c.eventOf(message, line)
	if err != nil {
		c.stray(line)
		return
	}
	session, flat := message.Params.SessionID, &message.Params.Update
	c.interpret(flat.update(flat.Sort), event, func(event transcript.Event) { c.emit(session, event) })
}

func (c *Client) eventOf(message *incoming, line []byte) (transcript.Event, error) {
	flat := &message.Params.Update
	switch kind := chunkKinds[flat.Sort]; {
	case kind == transcript.KindUser && !forUser(flat.Content):
		return nil, nil
	case kind != "":
		if text, ok := textOf(flat.Content); ok {
			return transcript.Chunk{Kind: kind, Message: flat.MessageID, Text: text}, nil
		}
	case flat.Sort == "tool_call":
		flat.Status = cmp.Or(flat.Status, transcript.Pending)
		return flat.event(), nil
	case flat.Sort == "tool_call_update":
		return flat.event(), nil
	}
	params, err := paramsOf[struct{ Update sdk.SessionUpdate }](line)
	return c.translate(message.Params.SessionID, params.Update), err
}

// interpret applies the harness's dialect.
func (c *Client) interpret(update Update, event transcript.Event, emit func(transcript.Event)) {
	some := func(event transcript.Event) {
		if event != nil {
			emit(event)
		}
	}
	if c.config.Dialect == nil {
		some(event)
		return
	}
	c.config.Dialect(update, event, some)
}
