// Package session runs the live sessions: their lifecycle, their transcripts and the one way to send to them.
//
// Nothing here knows about the screen. A [Session]'s methods return at once unless they take a
// context, and what comes of them arrives through a [Subscription].
package session

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"weak"

	"battlelab/acp"
	"battlelab/acp/harness"
	"battlelab/redact"
	"battlelab/store"
	"battlelab/store/config"
	"battlelab/store/known"
	"battlelab/store/library"
	"battlelab/store/registry"
)

// Config is what sessions need from the program around them.
type Config struct {
	Paths    store.Paths
	Settings config.Settings
	Catalog  harness.Catalog
	Redactor *redact.Redactor
	// Env is the environment that harnesses inherit.
	Env     []string
	Version string
	// Window is set for a workbench, as against a command. Socket, if any, is where it can be reached.
	Window bool
	Socket string
	// Patience is how long a harness may take over each step of starting. The default is a minute.
	Patience time.Duration
	// Settle is how long an agent that works with no turn open must be quiet to count as halted. The default is two seconds.
	Settle time.Duration
	// Servers, if set, adds MCP servers to each start of a session on the ACP route.
	Servers func(registry.Session) []acp.Server
}

// Manager holds the sessions that this process has launched or opened.
type Manager struct {
	Config
	registry *registry.Registry
	library  *library.Library
	secrets  *known.Secrets
	history  history
	masking  masking
	panics   panicLog
	owner    string
	desk     struct {
		sync.Mutex
		latest atomic.Pointer[registry.Desk]
	}
	choosingGlyph sync.Mutex
	// ctx ends at Close, and with it everything that running counts.
	ctx     context.Context
	stop    context.CancelCauseFunc
	running sync.WaitGroup

	mu            sync.Mutex
	sessions      opened
	subscriptions []*Subscription
}

// NewManager returns a manager with no sessions. It does no I/O.
func NewManager(config Config) *Manager {
	config.Patience = cmp.Or(config.Patience, time.Minute)
	config.Settle = cmp.Or(config.Settle, 2*time.Second)
	m := &Manager{Config: config, registry: registry.Open(config.Paths.State)}
	m.sessions = opened{kept: map[string]*Session{}, archived: map[string]weak.Pointer[Session]{}}
	m.owner = rand.Text()
	m.library = library.Open(config.Paths)
	m.secrets = known.New(m.library, config.Redactor)
	m.ctx, m.stop = context.WithCancelCause(context.Background())
	return m
}

// Registry is where the packages above keep their records.
func (m *Manager) Registry() *registry.Registry { return m.registry }

// Library is the templates and variables.
func (m *Manager) Library() *library.Library { return m.library }

var errClosed = errors.New("battlelab is closing")

// admit counts in something that starts a process, unless the manager is closed. The caller marks it done.
func (m *Manager) admit() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	open := m.ctx.Err() == nil
	if open {
		m.running.Add(1)
	}
	return open
}

// Spec says what to launch. Empty choices are left to the harness.
type Spec struct {
	Dir, Harness string
	Choices
	// Terminal launches the harness's own UI. A harness with no ACP route is always launched so.
	Terminal bool
	// Loadout is the name that the rest came from, if any.
	Loadout string
	// Kits are read at the launch. Env goes over their environments.
	Kits []string
	Env  config.Env
	// HandedFrom is the id of the session that this one takes over from. Title, which must be safe to show, stands in for the first message.
	HandedFrom, Title string
	// Parent is the id of the session that this one is opened for.
	Parent string
}

// Route is how a live session is reached. The zero value leaves a session on the route that it has.
type Route int

// The routes.
const (
	ACPRoute Route = iota + 1
	TerminalRoute
)

// Choices are values for a session's options.
type Choices struct {
	Route               Route
	Model, Effort, Mode string
	// Ask, when Mode is empty, puts the harness in a mode that asks before acting.
	Ask bool
	// Granted says that whatever is asked will be allowed. A harness that only a setting makes
	// ask is then left as it is, since that setting also turns the user's own refusals into questions.
	Granted bool
}

// Launch starts a new session. It reads its directory, kits and secrets before it returns, and stamps it with them.
// The session is not stored until the harness has passed its checks and has been sent a message.
func (m *Manager) Launch(spec Spec) (*Session, error) {
	p, err := m.plan(spec)
	if err != nil {
		return nil, err
	}
	now := time.Now()
	record := registry.Session{
		ID: newID(), Workspace: p.workspace, Title: spec.Title, Created: now, Active: now,
		Details: registry.Details{
			Terminal: p.Terminal, HandedFrom: spec.HandedFrom, Equipped: !p.stamp.empty(),
			Branch:  m.Redactor.Text(worktreeBranch(p.workspace.Dir)),
			Loadout: spec.Loadout, Launch: registry.Launch{Model: spec.Model, Effort: spec.Effort, Mode: spec.Mode},
		},
	}
	if parent := m.opened(spec.Parent); parent != nil {
		record.Parent, record.Depth = spec.Parent, parent.Status().Depth+1
	}
	for _, kit := range p.Kits {
		if record.Kits = append(record.Kits, kit.Name); kit.SelfLearning {
			record.Learns = append(record.Learns, kit.Name)
		}
	}
	if record.Equipped {
		if err := m.stamps().Of(record.ID).Put(record.ID, p.stamp); err != nil {
			return nil, err
		}
	}
	s := m.adopt(m.newSession(record))
	s.background(s.chooseGlyph)
	s.Start(spec.Choices)
	return s, nil
}

func newID() string { return strings.ToLower(rand.Text()[:12]) }

// Open returns a session by its id or a unique prefix of it, with its transcript read but no process started.
func (m *Manager) Open(id string) (*Session, error) {
	if s := m.opened(id); s != nil {
		return s, nil
	}
	_ = m.RefreshSecrets() // a failure shows in SecretsProblem
	s := m.newSession(registry.Session{ID: id})
	if err := s.reload(); err != nil {
		return nil, err
	}
	s.recallUnstored()
	s = m.adopt(s)
	s.meetParent()
	s.background(s.recallBelow)
	return s, nil
}

// background runs work that Close waits for. After Close, it runs nothing.
func (m *Manager) background(work func()) {
	if m.admit() {
		go func() {
			defer m.running.Done()
			_ = m.confine(work) // it is logged, and nobody waits for this work
		}()
	}
}

// Close ends every process, those of checks too, and stores what is not stored yet. Nothing starts afterwards.
func (m *Manager) Close() error {
	m.mu.Lock()
	m.stop(errStopped)
	m.mu.Unlock()
	m.running.Wait()
	sessions := m.all()
	failures := []error{m.saveHistory()}
	for _, s := range sessions {
		failures = append(failures, s.save())
	}
	m.dropUnusedStamps(sessions)
	return errors.Join(slices.Compact(append(failures, m.registry.Close()))...)
}
