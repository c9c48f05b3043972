package demo

import (
	"context"
	"sync"
	"time"

	sdk "github.com/coder/acp-go-sdk"
)

// The usage that the agent reports is made up from the length of what is said.
const (
	contextSize   = 200_000
	baseContext   = 12_000
	bytesPerToken = 4
)

var dollarsPerToken = map[sdk.SessionConfigValueId]float64{"scripted": 3e-6, "scripted-mini": 1e-6}

type session struct {
	id     sdk.SessionId
	dir    string
	conn   *sdk.AgentSideConnection
	client sdk.ClientCapabilities
	pace   time.Duration
	agent  *agent

	playing  sync.Mutex // held for a whole turn; guards the fields down to mu
	untitled bool
	trusted  map[sdk.ToolKind]bool // allowed for the rest of the session
	tokens   int64                 // in the context, beyond baseContext
	cost     float64

	mu       sync.Mutex
	chosen   map[sdk.SessionConfigId]sdk.SessionConfigValueId
	steering []prompt      // not yet acknowledged
	steered  chan struct{} // signals an addition to steering; nil between turns
}

// send drops the error: a write fails only when the client has gone, which also ends the turn.
func (s *session) send(ctx context.Context, update sdk.SessionUpdate) {
	_ = s.conn.SessionUpdate(ctx, sdk.SessionNotification{SessionId: s.id, Update: update})
}

// play runs one turn.
func (s *session) play(ctx context.Context, cancel context.CancelFunc, p prompt) (sdk.PromptResponse, error) {
	s.playing.Lock()
	defer s.playing.Unlock()
	t := &turn{session: s, ctx: ctx, cancel: cancel, prompt: p, interrupted: s.openSteering()}
	scene := pick(p.text())
	if s.untitled {
		s.untitled = false
		s.send(t.lasting(), sdk.SessionUpdate{SessionInfoUpdate: &sdk.SessionSessionInfoUpdate{Title: sdk.PatchSet(scene.title)}})
	}
	scene.play(t)
	for steering, ok := s.nextSteering(); ok; steering, ok = s.nextSteering() {
		t.say("You steered this turn with:\n\n" + steering.describe())
	}
	usage := t.account()
	switch {
	case ctx.Err() != nil:
		return sdk.PromptResponse{StopReason: sdk.StopReasonCancelled, Usage: usage}, nil
	case t.err != nil:
		return sdk.PromptResponse{}, t.err
	}
	return sdk.PromptResponse{StopReason: sdk.StopReasonEndTurn, Usage: usage}, nil
}

// account reports the session's usage so far, and returns the turn's own.
func (t *turn) account() *sdk.Usage {
	asked, said := int64(len(t.prompt.text())/bytesPerToken), int64(t.said/bytesPerToken)
	t.tokens = min(t.tokens+asked+said, contextSize-baseContext)
	used := baseContext + t.tokens
	t.cost += float64(used) * dollarsPerToken[t.current(modelOption)]
	t.send(t.lasting(), sdk.SessionUpdate{UsageUpdate: &sdk.SessionUsageUpdate{
		Used: used, Size: contextSize, Cost: &sdk.Cost{Amount: t.cost, Currency: "USD"},
	}})
	return &sdk.Usage{InputTokens: max(used-said, 0), OutputTokens: said, TotalTokens: max(used, said)}
}

func (s *session) openSteering() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.steered = make(chan struct{}, 1)
	return s.steered
}

// steer adds a message to the running turn, if there is one.
func (s *session) steer(p prompt) (running bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.steered == nil {
		return false
	}
	s.steering = append(s.steering, p)
	select {
	case s.steered <- struct{}{}:
	default:
	}
	return true
}

// nextSteering takes a message. Finding none, it closes the turn to more, so that none is accepted and then lost.
func (s *session) nextSteering() (prompt, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.steering) == 0 {
		s.steered = nil
		return nil, false
	}
	p := s.steering[0]
	s.steering = s.steering[1:]
	return p, true
}
