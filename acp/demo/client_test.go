package demo_test

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"strings"
	"sync"
	"testing"

	sdk "github.com/coder/acp-go-sdk"

	"battlelab/acp/demo"
)

var capable = sdk.ClientCapabilities{
	Elicitation: &sdk.ElicitationCapabilities{Form: &sdk.ElicitationFormCapabilities{}},
	Session:     &sdk.ClientSessionCapabilities{Notices: &sdk.NoticeCapabilities{}, Compaction: &sdk.CompactionCapabilities{}},
	Meta:        sdk.Meta{"terminal_output_delta": json.RawMessage("true")},
}

// A client has one session with the agent, and records what it is sent.
type client struct {
	sdk.Client // nil: the agent must not use files or terminals
	t          *testing.T
	conn       *sdk.ClientSideConnection
	session    sdk.NewSessionResponse
	changed    chan struct{}

	mu      sync.Mutex
	choices []sdk.PermissionOptionId // for the next permission requests; after them, the turn is cancelled
	answer  sdk.CreateElicitationResponse
	asked   []sdk.ToolCallUpdate
	updates []sdk.SessionUpdate
}

func connect(t *testing.T, capabilities sdk.ClientCapabilities, choices ...sdk.PermissionOptionId) *client {
	t.Helper()
	agentIn, clientOut := io.Pipe()
	clientIn, agentOut := io.Pipe()
	served := make(chan error)
	go func() { served <- demo.Serve(context.Background(), agentIn, agentOut, demo.Options{}) }()
	t.Cleanup(func() {
		clientOut.Close()
		if err := <-served; err != nil {
			t.Errorf("Serve: %v", err)
		}
		agentOut.Close()
	})
	c := &client{t: t, choices: choices, changed: make(chan struct{}, 1)}
	c.conn = sdk.NewClientSideConnection(c, clientOut, clientIn)
	c.conn.SetLogger(slog.New(slog.DiscardHandler))
	_, err := c.conn.Initialize(t.Context(), sdk.InitializeRequest{ProtocolVersion: 1, ClientCapabilities: capabilities})
	c.must(err)
	c.session, err = c.conn.NewSession(t.Context(), sdk.NewSessionRequest{Cwd: "/shop", McpServers: []sdk.McpServer{}})
	c.must(err)
	return c
}

func (c *client) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *client) SessionUpdate(_ context.Context, n sdk.SessionNotification) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.updates = append(c.updates, n.Update)
	select {
	case c.changed <- struct{}{}:
	default:
	}
	return nil
}

func (c *client) RequestPermission(_ context.Context, r sdk.RequestPermissionRequest) (answer sdk.RequestPermissionResponse, _ error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.asked = append(c.asked, r.ToolCall)
	if len(c.choices) == 0 {
		answer.Outcome.Cancelled = &sdk.RequestPermissionOutcomeCancelled{}
		return answer, nil
	}
	answer.Outcome.Selected = &sdk.RequestPermissionOutcomeSelected{OptionId: c.choices[0]}
	c.choices = c.choices[1:]
	return answer, nil
}

func (c *client) CreateElicitation(context.Context, sdk.CreateElicitationRequest) (sdk.CreateElicitationResponse, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.answer, nil
}

func (c *client) request(text string, more ...sdk.ContentBlock) sdk.PromptRequest {
	return sdk.PromptRequest{SessionId: c.session.SessionId, Prompt: append([]sdk.ContentBlock{sdk.TextBlock(text)}, more...)}
}

func (c *client) prompt(text string, more ...sdk.ContentBlock) sdk.StopReason {
	response, err := c.conn.Prompt(c.t.Context(), c.request(text, more...))
	if err != nil {
		c.t.Errorf("prompt %q: %v", text, err)
	}
	return response.StopReason
}

func (c *client) set(id sdk.SessionConfigId, value sdk.SessionConfigValueId) error {
	_, err := c.conn.SetSessionConfigOption(c.t.Context(), sdk.SetSessionConfigOptionRequest{
		ValueId: &sdk.SetSessionConfigOptionValueId{SessionId: c.session.SessionId, ConfigId: id, Value: value},
	})
	return err
}

// seen returns all that the agent said, followed by every update as JSON.
func (c *client) seen() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	var b strings.Builder
	for _, u := range c.updates {
		if chunk := u.AgentMessageChunk; chunk != nil && chunk.Content.Text != nil {
			b.WriteString(chunk.Content.Text.Text)
		}
	}
	c.must(json.NewEncoder(&b).Encode(c.updates))
	return b.String()
}

func (c *client) await(text string) {
	for !strings.Contains(c.seen(), text) {
		<-c.changed
	}
}

func (c *client) expect(texts ...string) {
	c.t.Helper()
	seen := c.seen()
	for _, text := range texts {
		if !strings.Contains(seen, text) {
			c.t.Errorf("%q is missing from %.600s", text, seen)
		}
	}
}
