//go:build harness

package rig_test

import (
	"context"
	"encoding/json"
	"log/slog"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"battlelab/acp/acptest/rig"
)

// A client is the least ACP client that can prove the rig without relying on
// the product. It allows everything once, and accepts every form.
type client struct {
	t       *testing.T
	ctx     context.Context
	conn    *sdk.Connection
	session sdk.SessionId

	mu   sync.Mutex
	turn turn
}

// A turn is what the harness sent while one prompt was open.
type turn struct {
	text, thought string
	permissions   int
	wire          string // every message's parameters
	stop          sdk.StopReason
	err           error
}

func connect(t *testing.T, r *rig.Rig, name string) *client {
	t.Helper()
	cmd := r.ACP(name)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	stderr, err := os.CreateTemp(r.Home, "stderr")
	check(t, err)
	cmd.Stderr = stderr
	stdin, err := cmd.StdinPipe()
	check(t, err)
	stdout, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())

	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	t.Cleanup(func() {
		cancel()
		check(t, syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL))
		_ = cmd.Wait() // it reports the kill
		stderr.Close()
		if text, _ := os.ReadFile(stderr.Name()); t.Failed() {
			t.Logf("the end of %s's stderr:\n%s", name, text[max(0, len(text)-2000):])
		}
	})

	c := &client{t: t, ctx: ctx}
	c.conn = sdk.NewConnection(c.handle, stdin, stdout)
	c.conn.SetLogger(slog.New(slog.DiscardHandler))
	request[sdk.InitializeResponse](c, sdk.AgentMethodInitialize, sdk.InitializeRequest{
		ProtocolVersion:    1,
		ClientCapabilities: sdk.ClientCapabilities{Elicitation: &sdk.ElicitationCapabilities{Form: &sdk.ElicitationFormCapabilities{}}},
	})
	c.session = request[sdk.NewSessionResponse](c, sdk.AgentMethodSessionNew, sdk.NewSessionRequest{Cwd: r.Project, McpServers: []sdk.McpServer{}}).SessionId
	return c
}

func request[Response any](c *client, method string, params any) Response {
	c.t.Helper()
	response, err := sdk.SendRequest[Response](c.conn, c.ctx, method, params)
	if err != nil {
		c.t.Fatalf("%s: %v", method, err)
	}
	return response
}

func (c *client) prompt(text string, more ...sdk.ContentBlock) turn {
	response, err := sdk.SendRequest[sdk.PromptResponse](c.conn, c.ctx, sdk.AgentMethodSessionPrompt,
		sdk.PromptRequest{SessionId: c.session, Prompt: append(more, sdk.TextBlock(text))})
	c.mu.Lock()
	defer c.mu.Unlock()
	ended := c.turn
	ended.stop, ended.err, c.turn = response.StopReason, err, turn{}
	return ended
}

func (c *client) handle(_ context.Context, method string, params json.RawMessage) (any, *sdk.RequestError) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.turn.wire += string(params) + "\n"

	switch method {
	case sdk.ClientMethodSessionUpdate:
		var n sdk.SessionNotification
		if json.Unmarshal(params, &n) != nil {
			return nil, nil // a vendor's own kind of update
		}
		if chunk := n.Update.AgentMessageChunk; chunk != nil && chunk.Content.Text != nil {
			c.turn.text += chunk.Content.Text.Text
		}
		if chunk := n.Update.AgentThoughtChunk; chunk != nil && chunk.Content.Text != nil {
			c.turn.thought += chunk.Content.Text.Text
		}
		return nil, nil
	case sdk.ClientMethodSessionRequestPermission:
		var asked sdk.RequestPermissionRequest
		if err := json.Unmarshal(params, &asked); err != nil {
			return nil, sdk.NewInvalidParams(err.Error())
		}
		c.turn.permissions++
		once := slices.IndexFunc(asked.Options, func(o sdk.PermissionOption) bool { return o.Kind == sdk.PermissionOptionKindAllowOnce })
		return sdk.RequestPermissionResponse{Outcome: sdk.NewRequestPermissionOutcomeSelected(asked.Options[once].OptionId)}, nil
	case sdk.ClientMethodElicitationCreate:
		return json.RawMessage(`{"action": "accept", "content": {}}`), nil
	default:
		return nil, sdk.NewMethodNotFound(method)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantIn(t *testing.T, what, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("%s lacks %q; it ends:\n%s", what, want, got[max(0, len(got)-2500):])
	}
}
