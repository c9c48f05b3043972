package session

import (
	"context"
	"sync"
	"time"

	"battlelab/acp/harness"
	"battlelab/acp/process"
	"battlelab/acp/terminal"
	"battlelab/store/registry"
	"battlelab/store/transcript"
)

// Session is one conversation, with or without a process behind it.
type Session struct {
	manager *Manager
	id      string
	saver   saver
	// sendingTemplate is held from the start of a template's send until it is in the queue.
	sendingTemplate sync.Mutex

	mu              sync.Mutex
	record          registry.Session
	root            *recorder
	veil            veil
	tree            tree
	kin             kin
	link            *link
	turn            *turn
	lastTurn        *transcript.TurnEnd
	tally           tally
	queue           []Queued
	queued          int
	interrupts      int
	draft           Message
	stored, outside bool
	// kept is set where the session is worth storing for what is attached to it, with or without a process.
	kept      bool
	elsewhere *registry.Holder
	// lastScreen is what a program left on its terminal when it failed.
	lastScreen *terminal.Terminal
	// signIn is the command that the last turn failed for want of.
	signIn string
	// choices are those of a start that has not succeeded yet.
	choices          Choices
	problem, unsaved error
	// watched is closed at the next change, if anybody waits for one.
	watched chan struct{}
}

// link is one run of a harness's process.
type link struct {
	ctx  context.Context
	stop context.CancelCauseFunc
	// A link has one of conn and console, once its process runs.
	conn    *harness.Conn
	console *console
	trace   process.Trace
	hold    *registry.Hold
	// launched is the process from its first moment. Only the link's own goroutine touches it.
	launched process.Trace
	// helpers are the jobs that the harness had before it was given any work.
	helpers map[int]string
	// ready is set once the conversation is open and its options are in place.
	ready, replaying bool
	// ending is set once its stop has been counted.
	ending bool
	// replay gathers the harness's replay, where its transcript cannot be read.
	replay *harness.Replay
	// restart is set where a start was asked for while this run was being stopped.
	restart      bool
	since, heard time.Time

	options    transcript.Options
	changes    []change
	asksAnyway bool
	commands   transcript.Commands
	limits     transcript.Limits
	meter      meter
	requests   []request
	// began is when the process was started. wakes is the harness's, and active its own word that the agent works.
	began         time.Time
	wakes, active bool
	// unreported counts the children that have ended in the background, and not yet woken the agent.
	unreported int
	// turnEnded is signalled, and turnsEnded counts, for the harness's files to be read; turnsChecked follows.
	turnEnded                chan struct{}
	turnsEnded, turnsChecked int
	// settling runs while the agent works with no turn open, which has no end that it would announce.
	settling *time.Timer
}

func (l *link) running() bool { return l != nil && (l.conn != nil || l.console != nil) }

func (m *Manager) newSession(record registry.Session) *Session {
	return &Session{manager: m, id: record.ID, record: record, root: m.newRecorder(), veil: veil{found: uncovered{}}}
}

// ID identifies the session in the registry and in commands.
func (s *Session) ID() string { return s.id }

// edit changes the session, then starts whatever has become due and tells the subscribers.
func (s *Session) edit(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.announce()
	change()
	s.yield()
	s.advance()
	s.tally.setWorking(s.state() == Working)
	s.tellParent()
	s.saveSoon()
}

// locked holds the session's lock in a way that a panic releases.
func (s *Session) locked(work func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	work()
}

func (s *Session) announce() {
	if s.watched != nil {
		close(s.watched)
		s.watched = nil
	}
	s.manager.publish(s)
}
