package acp

import (
	"context"
	"encoding/base64"
	"encoding/json"

	sdk "github.com/coder/acp-go-sdk"

	"battlelab/store/transcript"
)

// Prompt is a message as the agent receives it.
type Prompt struct {
	Text     string
	Pictures []transcript.Picture
}

// promptParams encodes when it is written, which keeps large pictures off the caller's goroutine.
type promptParams struct {
	session string
	prompt  Prompt
	meta    sdk.Meta
}

func (p promptParams) MarshalJSON() ([]byte, error) {
	request := sdk.PromptRequest{SessionId: sdk.SessionId(p.session), Meta: p.meta}
	if p.prompt.Text != "" {
		request.Prompt = append(request.Prompt, sdk.TextBlock(p.prompt.Text))
	}
	for _, picture := range p.prompt.Pictures {
		request.Prompt = append(request.Prompt, sdk.ImageBlock(base64.StdEncoding.EncodeToString(picture.Data), picture.MIME))
	}
	return json.Marshal(request)
}

// Prompt starts a turn and does not wait. Exactly one [transcript.TurnEnded] follows.
func (c *Client) Prompt(prompt Prompt) {
	type answer struct {
		StopReason transcript.StopReason
		Usage      struct{ TotalTokens int }
	}
	request(&c.wire, sdk.AgentMethodSessionPrompt, promptParams{session: c.Conversation(), prompt: prompt}, func(raw json.RawMessage, err error) {
		a := Peek[answer](raw)
		if err != nil {
			a.StopReason = transcript.StopError
		}
		ended := transcript.TurnEnded{Reason: a.StopReason, Tokens: a.Usage.TotalTokens, Err: err}
		c.interpret(Update{}, ended, func(event transcript.Event) { c.config.Handle("", event) })
	})
}

// Steer adds a message to the running turn, and calls joined at that point in the events.
// If the turn was already over, nothing is delivered and joined is not called.
func (c *Client) Steer(ctx context.Context, prompt Prompt, joined func()) error {
	params := promptParams{c.Conversation(), prompt, sdk.Meta{"steering": json.RawMessage(`{"idleBehavior":"promptRequired"}`)}}
	return call(ctx, &c.wire, "_session/steering", params, func(answer struct{ Outcome string }) {
		if answer.Outcome == "injected" || answer.Outcome == "startedNewTurn" {
			joined()
		}
	})
}

// Cancel asks the harness to stop the turn.
func (c *Client) Cancel() { c.CancelChild(c.Conversation()) }

// CancelChild asks the harness to stop a subagent.
func (c *Client) CancelChild(session string) {
	c.wire.send(outgoing{Method: sdk.AgentMethodSessionCancel, Params: sdk.CancelNotification{SessionId: sdk.SessionId(session)}})
}

// Tell sends a vendor's request whose answer is of no use.
func Tell[Params any](c *Client, method string, params Params) {
	request(&c.wire, method, params, func(struct{}, error) {})
}
