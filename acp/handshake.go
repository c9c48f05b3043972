package acp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	sdk "github.com/coder/acp-go-sdk"

	"battlelab/store/transcript"
)

// Agent is what a harness says of itself.
type Agent struct {
	Version string
	// Loads, Images and Steers say whether it reopens conversations, takes pictures, and takes a message during a turn.
	Loads, Images, Steers bool
	// Previews says whether it answers [Client.Preview].
	Previews bool
	// Lists and Forks say whether it answers [Client.List] and [Client.Fork].
	Lists, Forks bool
	// Instructs says whether it adds to its system prompt, and Remote whether it takes an MCP server by URL.
	Instructs, Remote bool
}

// Initialize shakes hands. It gives [ErrSignIn], with the agent, if the harness knows already that nobody is signed in.
func (c *Client) Initialize(ctx context.Context, version string) (Agent, error) {
	on := json.RawMessage("true")
	hello := sdk.InitializeRequest{
		ProtocolVersion: sdk.ProtocolVersionNumber,
		ClientInfo:      &sdk.Implementation{Name: "battlelab", Version: version},
		// No fs or terminal: harnesses do that work themselves, and Gemini cannot create files through a client.
		ClientCapabilities: sdk.ClientCapabilities{
			Subagents:   &sdk.SubagentCapabilities{},
			Plan:        &sdk.PlanCapabilities{},
			Elicitation: &sdk.ElicitationCapabilities{Form: &sdk.ElicitationFormCapabilities{}},
			Session: &sdk.ClientSessionCapabilities{
				Notices:       &sdk.NoticeCapabilities{},
				Compaction:    &sdk.CompactionCapabilities{},
				ConfigOptions: &sdk.SessionConfigOptionsCapabilities{Boolean: &sdk.BooleanConfigOptionCapabilities{}},
			},
			Meta: sdk.Meta{"terminal_output": on, "terminal_output_delta": on},
		},
	}
	var answer sdk.InitializeResponse
	if err := call(ctx, &c.wire, sdk.AgentMethodInitialize, hello, func(r sdk.InitializeResponse) { answer = r }); err != nil {
		return Agent{}, err
	}
	if answer.ProtocolVersion != sdk.ProtocolVersionNumber {
		return Agent{}, fmt.Errorf("it speaks protocol %d, and battlelab speaks %d", answer.ProtocolVersion, sdk.ProtocolVersionNumber)
	}
	can := answer.AgentCapabilities
	agent := Agent{
		Version: value(answer.AgentInfo).Version,
		Loads:   can.LoadSession, Images: can.PromptCapabilities.Image,
		Steers:   Peek[struct{ Supported bool }](answer.Meta["steering"]).Supported,
		Previews: can.SessionCapabilities.Options != nil,
		Lists:    can.SessionCapabilities.List != nil, Forks: can.SessionCapabilities.Fork != nil,
		Instructs: can.SessionCapabilities.SystemPrompt != nil, Remote: can.McpCapabilities.Http,
	}
	c.agent = agent
	if can.Auth.Status == nil {
		return agent, nil
	}
	return agent, c.checkSignIn(ctx)
}

func (c *Client) checkSignIn(ctx context.Context) error {
	var state string
	err := call(ctx, &c.wire, sdk.AgentMethodAuthStatus, struct{}{}, func(r struct{ State string }) { state = r.State })
	if _, cannotTell := errors.AsType[*Refusal](err); cannotTell {
		return nil
	}
	if err == nil && state == "unauthenticated" {
		return ErrSignIn
	}
	return err
}

// Preview lists the options that a new conversation would start with, without starting one.
func (c *Client) Preview(ctx context.Context) (transcript.Options, error) {
	params := struct {
		Dir string `json:"cwd"`
	}{c.config.Command.Dir}
	var options transcript.Options
	if err := call(ctx, &c.wire, sdk.AgentMethodSessionOptions, params, func(o opened) { options = o.settings().options() }); err != nil {
		return nil, err
	}
	return options, nil
}

// New starts the client's conversation.
func (c *Client) New(ctx context.Context) error {
	params := sdk.NewSessionRequest{Cwd: c.config.Command.Dir, McpServers: c.servers(), SystemPrompt: c.systemPrompt(), Meta: c.config.Meta}
	err := call(ctx, &c.wire, sdk.AgentMethodSessionNew, params, func(answer opened) {
		c.adopt(answer.SessionID)
		c.announce(answer)
	})
	if err == nil && c.Conversation() == "" {
		return errors.New("it gave the conversation no id")
	}
	return err
}

// Load reopens a conversation. The harness's replay of it is handled before Load returns,
// and replayed is called at the point in the events where that replay ends.
func (c *Client) Load(ctx context.Context, conversation string, replayed func()) error {
	c.adopt(conversation)
	params := sdk.LoadSessionRequest{SessionId: sdk.SessionId(conversation), Cwd: c.config.Command.Dir, McpServers: c.servers(), SystemPrompt: c.systemPrompt(), Meta: c.config.Meta}
	return call(ctx, &c.wire, sdk.AgentMethodSessionLoad, params, func(answer opened) {
		c.announce(answer)
		replayed()
	})
}

func (c *Client) systemPrompt() *sdk.SystemPrompt {
	if c.config.Instructions == "" || !c.agent.Instructs {
		return nil
	}
	return &sdk.SystemPrompt{Mode: "append", Content: []sdk.ContentBlock{sdk.TextBlock(c.config.Instructions)}}
}

func (c *Client) adopt(conversation string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.conversation = conversation
}

// announce passes on what came early, then the options that the conversation opened with.
func (c *Client) announce(answer opened) {
	early := c.early
	c.early = nil
	for _, held := range early {
		c.emit(held.session, held.event)
	}
	c.config.Handle("", c.change(func(s *settings) {
		if offered := answer.settings(); offered != nil {
			*s = offered
		}
	}))
}
