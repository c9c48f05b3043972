package control

import (
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"os"
	"sync"

	"battlelab/acp"
	"battlelab/acp/session"
	"battlelab/store/registry"
)

// ServerName is that of the MCP server with our tools. The variables are what it is started with.
const (
	ServerName     = "battlelab"
	SocketVariable = "BATTLELAB_TOOLS_SOCKET"
	TokenVariable  = "BATTLELAB_TOOLS_TOKEN"
)

var errNoPass = errors.New("these tools belong to no running session that may delegate; they work only where the workbench starts them, for a loadout with delegation = true")

// passes holds the token of each session's latest start.
type passes struct {
	mu     sync.Mutex
	tokens map[string]string
}

func (p *passes) issue(id string) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.tokens == nil {
		p.tokens = map[string]string{}
	}
	p.tokens[id] = rand.Text()
	return p.tokens[id]
}

func (p *passes) holder(token string) (id string, found bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for id, issued := range p.tokens {
		if subtle.ConstantTimeCompare([]byte(issued), []byte(token)) == 1 {
			return id, true
		}
	}
	return "", false
}

// Servers is for [session.Config]. It gives our tools to a session that may delegate, and voids the token of its last start.
func (s *Server) Servers(record registry.Session) []acp.Server {
	if allowed, _ := s.sessions.MayDelegate(record); !allowed { // a stamp that cannot be read has failed the start
		return nil
	}
	program, err := os.Executable()
	if err != nil {
		program = os.Args[0]
	}
	return []acp.Server{{
		Name: ServerName, Command: []string{program, "tools"},
		Env: map[string]string{SocketVariable: s.sessions.Socket, TokenVariable: s.passes.issue(record.ID)},
	}}
}

// bearer is the session that a token was issued to, if it still runs and its stamp lets it delegate.
func (s *Server) bearer(token string) (*session.Session, error) {
	id, found := s.passes.holder(token)
	if !found {
		return nil, errNoPass
	}
	caller, err := s.sessions.Open(id)
	if err != nil {
		return nil, err
	}
	status := caller.Status()
	switch allowed, err := s.sessions.MayDelegate(status.Session); {
	case err != nil:
		return nil, err
	case !allowed || !status.State.Live() || status.Terminal:
		return nil, errNoPass
	}
	return caller, nil
}
