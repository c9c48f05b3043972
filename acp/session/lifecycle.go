package session

import (
	"context"
	"errors"
	"fmt"
	"time"

	"battlelab/acp/harness"
	"battlelab/acp/process"
	"battlelab/store/registry"
	"battlelab/store/transcript"
)

var errStopped = errors.New("you stopped it")

// Start puts a process behind the session, unless it has one. A conversation that the harness has seen
// is reopened with the model, effort and mode that it last had, apart from what choices name.
func (s *Session) Start(choices Choices) {
	s.edit(func() {
		if s.link != nil {
			if s.link.restart = s.link.ctx.Err() != nil; !s.link.restart {
				return
			}
		}
		if choices != (Choices{}) {
			s.choices = choices
		}
		s.start()
	})
}

func (s *Session) start() {
	if s.link != nil || !s.manager.admit() {
		return
	}
	l := &link{since: time.Now(), heard: time.Now(), began: time.Now()}
	l.ctx, l.stop = context.WithCancelCause(s.manager.ctx)
	s.link, s.problem, s.lastScreen, s.signIn = l, nil, nil, ""
	go s.run(l)
}

// Stop ends the session's processes, whatever they are doing. The session stays, detached.
func (s *Session) Stop() {
	s.edit(func() {
		if s.link != nil {
			s.pauseQueue()
			s.link.restart = false
			s.link.stop(errStopped)
		}
	})
}

// run is the life of one process.
func (s *Session) run(l *link) {
	defer s.manager.running.Done()
	defer l.stop(nil)
	var err error
	s.confine(func() { err = s.live(l) })
	s.confine(func() { s.unlink(l, err) })
}

func (s *Session) live(l *link) error {
	hold, err := s.manager.hold(s.id)
	if err != nil {
		return err
	}
	defer hold.Close()
	defer s.unequip()
	if failure := s.manager.confine(func() {
		s.edit(func() { l.hold, s.elsewhere, s.outside = hold, nil, false })
		if err = s.open(l); err == nil && l.console != nil {
			s.serveConsole(l)
		} else if err == nil {
			s.serve(l)
		}
	}); failure != nil {
		err = failure
		l.stop(failure)
		s.abort(l)
	}
	s.edit(func() { s.tree.endAll(time.Now()) })
	_ = s.save() // a failure shows in the status
	return err
}

func (s *Session) unlink(l *link, err error) {
	if failure, ok := errors.AsType[panicked](context.Cause(l.ctx)); ok {
		err = failure
	}
	s.edit(func() {
		s.link = nil
		if err != nil {
			s.problem = s.manager.scrub(err)
		}
		s.dropSecrets()
		// A stop pauses the queue, so whatever is due was sent after it.
		if l.stopped() && (l.restart || s.due() >= 0) {
			s.start()
		} else {
			s.pauseQueue()
		}
	})
}

func (l *link) stopped() bool { return errors.Is(context.Cause(l.ctx), errStopped) }

// serve waits for the harness to go, and closes what it left open.
func (s *Session) serve(l *link) {
	defer context.AfterFunc(l.ctx, l.conn.Stop)()
	exit := l.conn.Wait()
	l.conn.Stop()
	s.edit(func() {
		l.ready, l.requests = false, nil
		l.stopSettling()
		s.root.abandon()
		if s.manager.ctx.Err() != nil {
			s.endTurn(transcript.TurnEnd{Reason: transcript.StopCutOff}, "")
			return
		}
		if s.record.WasLive = false; l.stopped() {
			s.endTurn(transcript.TurnEnd{Reason: transcript.StopCancelled}, "")
			return
		}
		s.problem = s.manager.scrub(l.conn.Explain("stopped", exit))
		s.endTurn(transcript.TurnEnd{Reason: transcript.StopError}, "The harness stopped: "+exit.Error())
	})
}

// open connects and opens the conversation. If it fails, no process is left.
func (s *Session) open(l *link) error {
	// Another process may have gone on with the conversation since we read it.
	if err := s.reload(); err != nil {
		return err
	}
	s.mu.Lock()
	if route := s.choices.Route; route != 0 {
		s.record.Terminal, s.choices.Route = route == TerminalRoute, 0
	}
	record, choices := s.record, s.choices
	s.mu.Unlock()
	h, err := s.manager.Catalog.Find(record.Harness)
	if err != nil {
		return err
	}
	if _, err := Directory(record.Dir); err != nil && record.Branch != "" {
		return fmt.Errorf("the worktree of %s is gone, so this session cannot be resumed; start a new one in the project (%w)", record.Branch, err)
	} else if err != nil {
		return err
	}
	if err := s.recall(l, record); err != nil {
		return err
	}
	launch, connect := s.launch(l, record), s.openACP
	launch.Ask = h.AsksBySetting() && (record.MadeToAsk || choices.Ask) && !choices.Granted
	if record.Terminal {
		connect = s.openConsole
	}
	if err := s.equip(&h, launch, record); err != nil {
		return err
	}
	if err := connect(l, h, launch, choices); err != nil {
		return err
	}
	if record.Archived {
		_ = s.manager.Unarchive(s.id) // if the registry is failing, the next save says so
	}
	s.edit(func() {
		s.record.MadeToAsk, s.record.WasLive = launch.Ask, s.manager.Window
		s.choices, l.ready = Choices{}, true
		if l.conn != nil {
			s.rememberOptions(l)
		}
		if l.wakes = h.Wakes; h.ReadsBelow() {
			l.turnEnded = make(chan struct{}, 1)
			s.background(func() { s.followBelow(l) })
		}
	})
	return nil
}

func (s *Session) launch(l *link, record registry.Session) harness.Launch {
	launch := s.manager.launch(record.Dir)
	launch.LogFile = s.manager.logPath(s.id)
	canMask := launch.CanMask
	launch.CanMask = func() bool { return canMask() && s.canMask() && s.manager.logs(record.Project) } // what cannot be masked is not logged
	launch.Marker = harness.Marker{Session: s.id, Socket: s.manager.Socket}
	launch.Started = func(trace process.Trace) {
		l.launched = trace
		l.hold.Note(registry.Process(trace))
	}
	launch.Handle = func(child string, event transcript.Event) {
		s.confine(func() {
			_ = s.manager.glanceAtSecrets() // a failure shows in SecretsProblem
			s.edit(func() { s.handle(l, child, event) })
		})
	}
	return launch
}

func (s *Session) openACP(l *link, h harness.Harness, launch harness.Launch, choices Choices) error {
	ctx, done := s.manager.patiently(l.ctx)
	defer done()
	conn, err := h.Connect(ctx, launch)
	if err != nil {
		return err
	}
	record := s.Status().Session
	s.edit(func() {
		l.conn, l.trace, l.replaying = conn, conn.Trace(), record.Prompted
		s.root.cancelStale()
		for _, server := range h.Equipment.Servers {
			if !conn.Agent.Takes(server) {
				s.root.noticeOnce(notStarted([]string{server.Name}, "this harness takes none by URL"))
			}
		}
	})
	if err := s.openConversation(l, record); err != nil {
		return conn.Abandon(err)
	}
	if err := s.applyChoices(l, h, choices, s.Status().Details); err != nil {
		return conn.Abandon(err)
	}
	helpers := l.trace.Jobs()
	s.edit(func() {
		s.record.Conversation, s.record.CanFork, l.helpers = conn.Conversation(), conn.Agent.Forks, helpers
	})
	s.background(func() {
		if !launch.Ask && conn.AsksInEveryMode(l.ctx) {
			s.edit(func() { l.asksAnyway = true })
		}
	})
	return nil
}

func (s *Session) openConversation(l *link, record registry.Session) error {
	ctx, done := s.manager.patiently(l.ctx)
	defer done()
	if !record.Prompted {
		return l.conn.New(ctx)
	}
	const kept = "the transcript is kept, and a new session starts afresh"
	if !l.conn.Agent.Loads {
		return errors.New("it cannot reopen a conversation; " + kept)
	}
	caughtUp := make(chan error, 1)
	err := l.conn.Load(ctx, record.Conversation, func() { caughtUp <- s.replayed(l) })
	if err == nil {
		err = <-caughtUp
	}
	if err != nil {
		return fmt.Errorf("the conversation could not be reopened (%w); %s", err, kept)
	}
	return nil
}
