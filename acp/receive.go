package acp

import (
	"encoding/json"
	"errors"
	"fmt"

	sdk "github.com/coder/acp-go-sdk"

	"battlelab/store/transcript"
)

// incoming is any message, flattened far enough that a text chunk, by far the commonest, takes one pass.
type incoming struct {
	ID     json.RawMessage   `json:"id"`
	Method string            `json:"method"`
	Result json.RawMessage   `json:"result"`
	Error  *sdk.RequestError `json:"error"`
	Params struct {
		SessionID string          `json:"sessionId"`
		RequestID json.RawMessage `json:"requestId"`
		Update    struct {
			Kind      string          `json:"sessionUpdate"`
			MessageID string          `json:"messageId"`
			Meta      json.RawMessage `json:"_meta"`
			Content   struct {
				Type string `json:"type"`
				Text string `json:"text"`
			} `json:"content"`
		} `json:"update"`
	} `json:"params"`
}

// Update is the part of a wire update in which harnesses differ.
type Update struct {
	Kind string
	// Meta is the update's _meta. RawInput and RawOutput are set for a tool call.
	Meta, RawInput, RawOutput json.RawMessage
}

// Dialect sees each update with the event that it means by the protocol, which may be nil, and emits what it means for this harness.
type Dialect func(update Update, event transcript.Event, emit func(transcript.Event))

// Peek reads the part of some JSON that fits T. What is absent or of another shape stays zero.
func Peek[T any](raw json.RawMessage) (value T) {
	if len(raw) > 0 {
		_ = json.Unmarshal(raw, &value)
	}
	return value
}

// paramsOf decodes a message's params in full.
func paramsOf[T any](line []byte) (T, error) {
	var message struct{ Params T }
	err := json.Unmarshal(line, &message)
	return message.Params, err
}

func (c *Client) receive(line []byte) {
	var message incoming
	// A field of another shape, such as a tool call's content, leaves the rest decoded.
	if err := json.Unmarshal(line, &message); err != nil {
		if _, otherShape := errors.AsType[*json.UnmarshalTypeError](err); !otherShape {
			c.stray(line)
			return
		}
	}
	switch {
	case message.Method == "":
		if !c.wire.answered(message.ID, message.Result, message.Error) {
			c.stray(line)
		}
	case message.ID != nil:
		c.serve(&message, line)
	case message.Method == sdk.ClientMethodSessionUpdate:
		c.update(&message, line)
	case message.Method == sdk.ProtocolMethodCancelRequest:
		c.withdraw(message.Params.RequestID)
	}
}

func (c *Client) stray(line []byte) { fmt.Fprintf(c.config.Stray, "%s\n", line) }

var chunkKinds = map[string]transcript.Kind{
	"user_message_chunk":  transcript.KindUser,
	"agent_message_chunk": transcript.KindAgent,
	"agent_thought_chunk": transcript.KindThought,
}

func (c *Client) update(message *incoming, line []byte) {
	session, flat := message.Params.SessionID, &message.Params.Update
	update := Update{Kind: flat.Kind, Meta: flat.Meta}
	var event transcript.Event
	var err error
	switch kind := chunkKinds[flat.Kind]; {
	case kind != "" && flat.Content.Type == "text":
		event = transcript.Chunk{Kind: kind, Message: flat.MessageID, Text: flat.Content.Text}
	case flat.Kind == "tool_call" || flat.Kind == "tool_call_update":
		var params struct{ Update sdk.ToolCallUpdate }
		params, err = paramsOf[struct{ Update sdk.ToolCallUpdate }](line)
		update.RawInput, _ = params.Update.RawInput.Value()
		update.RawOutput, _ = params.Update.RawOutput.Value()
		event = toolUpdate(params.Update)
	default:
		var params struct{ Update sdk.SessionUpdate }
		params, err = paramsOf[struct{ Update sdk.SessionUpdate }](line)
		event = c.translate(session, params.Update)
	}
	if err != nil {
		c.stray(line)
		return
	}
	c.interpret(update, event, func(event transcript.Event) { c.emit(session, event) })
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
