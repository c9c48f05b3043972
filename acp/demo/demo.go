// Package demo is a scripted ACP agent, and a sample home to try it in.
//
// The agent has no model, and runs nothing: a keyword in the prompt picks a scene, and the scene is played
// to the client. To add one, write a function and list it in scenes.go. Its edits are only pretended,
// except in a worktree inside [Options.Home].
package demo

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"sync"
	"time"

	sdk "github.com/coder/acp-go-sdk"
)

// Options tune the agent.
type Options struct {
	// Pace is the delay between streamed words; other pauses are multiples of it. 0 means none.
	Pace time.Duration
	// Home is the throw-away folder in whose git worktrees the fix is really made. With "", no file is ever changed.
	Home string
}

// Serve speaks ACP on in and out until in ends or ctx is done. In the second case it returns the
// cause, and the caller should close in to end the read that is under way.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	a := &agent{pace: options.Pace, home: options.Home, serving: ctx, sessions: map[sdk.SessionId]*session{}, subagents: map[sdk.SessionId]context.CancelFunc{}}

	// The connection starts handling requests before its constructor returns.
	a.mu.Lock()
	a.conn = sdk.NewAgentSideConnection(a, out, in)
	a.conn.SetLogger(slog.New(slog.DiscardHandler))
	a.mu.Unlock()

	select {
	case <-a.conn.Done():
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

type agent struct {
	unsupported
	pace    time.Duration
	home    string
	serving context.Context

	mu        sync.Mutex
	conn      *sdk.AgentSideConnection
	client    sdk.ClientCapabilities
	sessions  map[sdk.SessionId]*session
	subagents map[sdk.SessionId]context.CancelFunc
}

func (a *agent) Initialize(_ context.Context, request sdk.InitializeRequest) (sdk.InitializeResponse, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.client = request.ClientCapabilities
	return sdk.InitializeResponse{
		ProtocolVersion: sdk.ProtocolVersionNumber,
		AgentInfo:       &sdk.Implementation{Name: "battlelab-demo", Title: new("Demo agent (scripted)"), Version: "1.0.0"},
		AgentCapabilities: sdk.AgentCapabilities{
			LoadSession:        true,
			PromptCapabilities: sdk.PromptCapabilities{Image: true, EmbeddedContext: true},
		},
		Meta: sdk.Meta{"steering": json.RawMessage(`{"supported":true}`)},
	}, nil
}

func (a *agent) NewSession(ctx context.Context, request sdk.NewSessionRequest) (sdk.NewSessionResponse, error) {
	s := a.open(ctx, sdk.SessionId("demo-"+rand.Text()), request.Cwd, true)
	return sdk.NewSessionResponse{SessionId: s.id, ConfigOptions: s.options(), Modes: s.modes()}, nil
}

// LoadSession accepts any id and replays nothing, since the agent keeps no files.
func (a *agent) LoadSession(ctx context.Context, request sdk.LoadSessionRequest) (sdk.LoadSessionResponse, error) {
	s := a.open(ctx, request.SessionId, request.Cwd, false)
	// Its cost starts again from nothing, which a client could not tell from the next total alone.
	s.send(ctx, sdk.SessionUpdate{UsageUpdate: &sdk.SessionUsageUpdate{Size: contextSize, Cost: &sdk.Cost{Currency: "USD"}}})
	return sdk.LoadSessionResponse{ConfigOptions: s.options(), Modes: s.modes()}, nil
}

func (a *agent) open(request context.Context, id sdk.SessionId, dir string, untitled bool) *session {
	a.mu.Lock()
	defer a.mu.Unlock()
	s := &session{
		id: id, dir: dir, conn: a.conn, client: a.client, pace: a.pace, untitled: untitled, agent: a,
		chosen: map[sdk.SessionConfigId]sdk.SessionConfigValueId{}, trusted: map[sdk.ToolKind]bool{},
	}
	a.sessions[id] = s
	// A request's context ends once it is answered, and only then does the client know the session.
	context.AfterFunc(request, func() { s.send(a.serving, commands()) })
	return s
}

func (a *agent) session(id sdk.SessionId) (*session, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if s := a.sessions[id]; s != nil {
		return s, nil
	}
	return nil, invalid("there is no session %q", id)
}

func (a *agent) Prompt(ctx context.Context, request sdk.PromptRequest) (sdk.PromptResponse, error) {
	s, err := a.session(request.SessionId)
	if err != nil {
		return sdk.PromptResponse{}, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(a.serving, cancel)()
	return s.play(ctx, cancel, request.Prompt)
}

// Cancel stops one subagent, or all of them. The connection itself cancels a prompt's context.
func (a *agent) Cancel(_ context.Context, request sdk.CancelNotification) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	for id, cancel := range a.subagents {
		if id == request.SessionId || a.sessions[request.SessionId] != nil {
			cancel()
		}
	}
	return nil
}

func (a *agent) SetSessionConfigOption(_ context.Context, request sdk.SetSessionConfigOptionRequest) (response sdk.SetSessionConfigOptionResponse, err error) {
	if request.ValueId == nil {
		return response, invalid("the demo agent has no on/off options")
	}
	s, err := a.session(request.ValueId.SessionId)
	if err != nil {
		return response, err
	}
	err = s.choose(request.ValueId.ConfigId, request.ValueId.Value)
	return sdk.SetSessionConfigOptionResponse{ConfigOptions: s.options()}, err
}

func (a *agent) SetSessionMode(ctx context.Context, request sdk.SetSessionModeRequest) (response sdk.SetSessionModeResponse, err error) {
	s, err := a.session(request.SessionId)
	if err != nil {
		return response, err
	}
	if err := s.choose(modeOption.id, sdk.SessionConfigValueId(request.ModeId)); err != nil {
		return response, err
	}
	s.send(ctx, sdk.SessionUpdate{ConfigOptionUpdate: &sdk.SessionConfigOptionUpdate{ConfigOptions: s.options()}})
	return response, nil
}

type steeringResponse struct {
	Outcome string `json:"outcome"`
}

func (a *agent) HandleExtensionMethod(_ context.Context, method string, params json.RawMessage) (any, error) {
	if method != "_session/steering" {
		return nil, sdk.NewMethodNotFound(method)
	}
	var request sdk.PromptRequest
	if err := json.Unmarshal(params, &request); err != nil {
		return nil, invalid("%v", err)
	}
	s, err := a.session(request.SessionId)
	if err != nil {
		return nil, err
	}
	if s.steer(request.Prompt) {
		return steeringResponse{"injected"}, nil
	}
	return steeringResponse{"promptRequired"}, nil
}

const (
	codeInvalidParams = -32602
	codeInternalError = -32603
)

func invalid(format string, args ...any) error {
	return sdk.NewRequestError(codeInvalidParams, fmt.Sprintf(format, args...), nil)
}
