package acp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"sync/atomic"

	sdk "github.com/coder/acp-go-sdk"

	"battlelab/store/transcript"
)

// lastRequest numbers requests across all clients, so that a late answer can never meet a newer request.
var lastRequest atomic.Int64

// NextRequestID numbers a request that does not come over the wire.
func NextRequestID() int { return int(lastRequest.Add(1)) }

// pending is a request of the agent's that is not answered yet.
type pending struct {
	wireID json.RawMessage
	form   bool
}

// serve takes a request from the agent. Each one gets an answer, if only an error.
func (c *Client) serve(message *incoming, line []byte) {
	request := transcript.Request{ID: NextRequestID()}
	session := message.Params.SessionID
	var err error
	switch message.Method {
	case sdk.ClientMethodSessionRequestPermission:
		session, err = c.permission(&request, session, line)
	case sdk.ClientMethodElicitationCreate:
		request.Form, err = form(line)
	default:
		c.wire.send(outgoing{ID: message.ID, Error: sdk.NewMethodNotFound(message.Method)})
		return
	}
	if err != nil {
		c.wire.send(outgoing{ID: message.ID, Error: sdk.NewInvalidParams(err.Error())})
		c.stray(line)
		return
	}
	c.mu.Lock()
	c.asked[request.ID] = pending{wireID: message.ID, form: request.Form != nil}
	opening := c.conversation == ""
	c.mu.Unlock()
	if opening { // held back like an update, it would keep the conversation from ever opening
		c.config.Handle("", request)
		return
	}
	c.emit(session, request)
}

// permission fills in a request, and says who asks: the session that it came for, unless the dialect emits a child.
func (c *Client) permission(request *transcript.Request, session string, line []byte) (asker string, err error) {
	var message struct {
		Params struct {
			ToolCall toolCall `json:"toolCall"`
			// The SDK's type would refuse the whole request over one option of a kind that it does not know.
			Options []struct {
				ID   string                `json:"optionId"`
				Name string                `json:"name"`
				Kind transcript.AnswerKind `json:"kind"`
			} `json:"options"`
		} `json:"params"`
	}
	if err := decode(line, &message); err != nil {
		return "", err
	}
	params := &message.Params
	for _, option := range params.Options {
		request.Answers = append(request.Answers, transcript.Answer(option))
	}
	if len(request.Answers) == 0 {
		return "", errors.New("the request has no options")
	}
	request.Call = params.ToolCall.event()
	c.interpret(params.ToolCall.update("tool_call_update"), request.Call, func(event transcript.Event) {
		switch meant := event.(type) {
		case transcript.ToolUpdate:
			request.Call = meant
		case transcript.Child:
			asker = meant.ID
		}
	})
	return cmp.Or(asker, session), nil
}

// withdraw follows the agent's $/cancel_request.
func (c *Client) withdraw(wireID json.RawMessage) {
	id := 0
	c.mu.Lock()
	for ours, open := range c.asked {
		if bytes.Equal(open.wireID, wireID) {
			id = ours
		}
	}
	c.mu.Unlock()
	if id != 0 {
		c.Dismiss(id)
		c.config.Handle("", transcript.Withdrawn(id))
	}
}

// reply answers a request, unless it has its answer already.
func (c *Client) reply(id int, answer func(open pending) outgoing) {
	c.mu.Lock()
	open, ok := c.asked[id]
	delete(c.asked, id)
	c.mu.Unlock()
	if ok {
		message := answer(open)
		message.ID = open.wireID
		c.wire.send(message)
	}
}

// Choose answers a permission request with one of the agent's options.
func (c *Client) Choose(id int, answer transcript.Answer) {
	c.reply(id, func(pending) outgoing {
		return outgoing{Result: sdk.RequestPermissionResponse{Outcome: sdk.NewRequestPermissionOutcomeSelected(sdk.PermissionOptionId(answer.ID))}}
	})
}

// Dismiss answers a request of either sort as cancelled.
func (c *Client) Dismiss(id int) {
	c.reply(id, func(open pending) outgoing {
		if open.form {
			return outgoing{Result: sdk.CreateElicitationCancel{Action: "cancel"}}
		}
		return outgoing{Result: sdk.RequestPermissionResponse{Outcome: sdk.NewRequestPermissionOutcomeCancelled()}}
	})
}
