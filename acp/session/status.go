package session

import (
	"cmp"
	"slices"
	"time"

	"battlelab/acp/harness"
	"battlelab/acp/terminal"
	"battlelab/store/registry"
	"battlelab/store/transcript"
)

// State is what a session is doing.
type State int

// The states. A session is live in all but Detached and Failed.
const (
	Detached State = iota
	Starting
	Idle
	Working
	NeedsYou
	Failed
	// Unknown is a program in a terminal that gives no sign of what it is doing.
	Unknown
)

func (s State) String() string {
	return [...]string{"detached", "starting", "idle", "working", "needs you", "failed", "unknown"}[s]
}

// Live reports whether a process is behind the session.
func (s State) Live() bool { return s != Detached && s != Failed }

// Busy reports whether the session is in the middle of something.
func (s State) Busy() bool { return s.Live() && s != Idle && s != Unknown }

// Status is a session at one moment. All its text is safe to show.
type Status struct {
	registry.Session
	Harness *harness.Harness
	State   State
	// Elsewhere is the other window or command in which the session is live, or nil.
	Elsewhere *registry.Holder
	// Outside is set where a [Roster] last found the conversation open in the harness's own program.
	Outside bool
	// Stored is set once the registry has the session.
	Stored bool
	// Forks is set where [Session.Fork] can work.
	Forks bool
	// Problem is why the session is Failed.
	Problem error
	// Unsaved is why the transcript is not reaching the registry.
	Unsaved error

	Options  transcript.Options
	Commands transcript.Commands
	// Unasked is set while the session's mode lets it act without asking.
	Unasked bool
	Plan    []transcript.Step
	// Tree is what runs, or ran, below the session, in the order it appeared. RunningBelow counts what runs, shells too.
	Tree         []transcript.Child
	RunningBelow int
	// Asker is the row of a session below that needs the user, also where this one has no process. Otherwise it has no ID.
	Asker transcript.Child
	// AsksItself is set where the user is needed in this very session, and not only in one below it.
	AsksItself bool
	// Driven is set while a supervisor may send more once the session has halted.
	Driven bool
	Mark   Mark
	// Interrupts counts the cancels and stops.
	Interrupts int

	Requests []transcript.Request
	Queue    []Queued
	// Steers is set while a message can join the running turn.
	Steers bool

	// Screen is the terminal of a session on that route, while it runs or after it has failed.
	Screen *terminal.Terminal
	// Waiting says why the next message is not being pasted, and HalfTyped that the user has text in the program's prompt.
	Waiting   string
	HalfTyped bool
	// SignIn is the command to run, after a turn has failed because nobody is signed in.
	SignIn string

	// Since is when the start or the turn began, and Heard when the harness last said anything.
	Since, Heard time.Time
	// Cancelled is when the running turn was asked to stop, or zero.
	Cancelled time.Time
	// LastTurn is how the last turn that this process watched ended.
	LastTurn *transcript.TurnEnd
	Figures  Figures
	Limits   transcript.Limits

	// resting is set where only an attached row keeps the state from being Idle, and harnessed while a child of the harness's runs.
	started, resting, harnessed bool
}

// Halted reports whether the session has nothing to do until it is sent something.
func (s Status) Halted() bool {
	return (s.State == Idle || s.State == Unknown || s.resting) && !slices.ContainsFunc(s.Queue, Queued.due) || !s.State.Live()
}

// AtRest reports whether the session is live and known to have halted.
func (s Status) AtRest() bool { return s.Halted() && (s.State == Idle || s.resting) }

// Name is the title, or what stands in for one.
func (s Status) Name() string { return cmp.Or(s.Title, "New session") }

// describe is the status of a session that has no process.
func (m *Manager) describe(record registry.Session) Status {
	i := slices.IndexFunc(m.Catalog, func(h harness.Harness) bool { return h.ID == record.Harness })
	if i >= 0 {
		return Status{Session: record, Harness: &m.Catalog[i], Forks: record.Prompted && (record.CanFork || m.Catalog[i].Forks)}
	}
	stranger, _ := m.Catalog.Find(record.Harness)
	return Status{Session: record, Harness: &stranger}
}

// Status returns the session's present state.
func (s *Session) Status() Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.status()
}

func (s *Session) status() Status {
	status := s.manager.describe(s.record)
	status.State, status.Problem, status.Unsaved = s.state(), s.problem, s.unsaved
	status.Elsewhere, status.Stored, status.HasDraft = s.elsewhere, s.stored, s.draft.Check() == nil
	status.Outside = s.outside
	status.Mark, status.Interrupts = s.reached(), s.interrupts
	status.resting = status.State == NeedsYou && s.ownState() == Idle
	status.AsksItself = s.asksItself()
	s.describeTree(&status)
	status.Plan, status.LastTurn = s.root.plan, s.lastTurn
	status.Figures = s.tally.figures(&s.root.Conversation)
	status.Queue = slices.Clone(s.queue)
	status.Unasked = status.Harness.Unasked(s.record.Mode) && !s.record.MadeToAsk
	if l := s.link; l != nil {
		status.Options, status.Commands, status.Limits = l.options, l.commands, l.limits
		for _, r := range l.requests {
			status.Requests = append(status.Requests, r.Request)
		}
		status.Unasked = status.Unasked && !l.asksAnyway
		status.Since, status.Heard, status.started = l.since, l.heard, l.ready && l.ctx.Err() == nil
	}
	if t := s.turn; t != nil {
		status.Cancelled = t.cancelled
		status.Steers = s.link.conn != nil && s.link.conn.Agent.Steers && t.cancelled.IsZero()
	}
	if status.SignIn = s.signIn; status.Terminal {
		s.describeConsole(&status)
	}
	return status
}

func (s *Session) state() State {
	state := s.ownState()
	if s.tree.asking > 0 && state.Live() && state != Starting {
		return NeedsYou
	}
	return state
}

// ownState leaves aside what attached rows ask of the user.
func (s *Session) ownState() State {
	switch l := s.link; {
	case l == nil && s.problem != nil:
		return Failed
	case l == nil:
		return Detached
	case len(l.requests) > 0:
		return NeedsYou
	case !l.ready:
		return Starting
	case l.console != nil:
		return s.consoleState(l.console)
	case s.turn != nil || l.working() || s.tree.agents > 0:
		return Working
	}
	return Idle
}
