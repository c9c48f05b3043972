package session

import (
	"errors"
	"strings"
	"time"

	"battlelab/acp"
	"battlelab/store/transcript"
)

const reportAbove = "The model failed. The harness's report is above."

// turn is a prompt that has not been answered yet.
type turn struct {
	prompt                    Queued
	started, cancelled        time.Time
	first, delivered, failing bool
	// from is how long the conversation was when a turn on the terminal route began.
	from int
	// paused is set once the user has paused the queue during this turn. What they sent after that should go.
	paused bool
	share  share
}

func (s *Session) beginTurn(l *link, q Queued) *turn {
	now := time.Now()
	s.turn = &turn{prompt: q, started: now, first: !s.record.Prompted}
	s.openShare(&l.meter)
	s.record.Prompted, s.signIn = true, ""
	l.since, l.heard, s.record.Active = now, now, now
	l.stopSettling()
	s.root.turnStart = s.root.Len()
	s.root.said(q.Message)
	if s.record.Title == "" && q.Message.Author != transcript.ByDelegate {
		s.record.Title = q.Shown
	}
	return s.turn
}

// firstLine is enough of a text to recognise it by.
func firstLine(text string) string {
	const most = 120
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if len(line) > most {
		line = strings.ToValidUTF8(line[:most], "") + "…"
	}
	return strings.Join(strings.Fields(line), " ")
}

// Cancel asks the agent to stop what it is doing, and pauses the queue. A start is called off.
// A harness that takes no notice leaves the session Working; [Session.Stop] ends that.
func (s *Session) Cancel() {
	s.edit(func() {
		l, t := s.link, s.turn
		if l == nil {
			return
		}
		if s.interrupts++; t == nil {
			s.reach(func(row transcript.Child) bool { return row.Owed }, (*Session).Cancel)
		}
		s.interrupt()
		if !l.ready {
			l.stop(errStopped)
			return
		}
		if l.console != nil {
			s.spawn(func() { l.console.Interrupt() })
			return
		}
		if t == nil || t.delivered {
			l.conn.Cancel()
		}
		for _, child := range s.tree.children() {
			// With no turn open, the agents below are all that there is to cancel, and not every harness passes it on.
			if t == nil && child.Running() && child.Stoppable && child.Kind != transcript.ChildShell {
				l.conn.CancelChild(child.ID)
			}
		}
		if t != nil && t.cancelled.IsZero() {
			t.cancelled = time.Now()
		}
		for _, r := range l.requests {
			l.dismiss(r)
		}
		l.requests = nil
		if s.root.cancelTools(s.status().Harness.CommandsRunOn) {
			s.root.notice(transcript.Warning, "A command is still running: this harness does not stop it with the turn. Stopping the session ends it.")
		}
	})
}

// interrupt pauses the queue on the user's account.
func (s *Session) interrupt() {
	s.pauseQueue()
	if s.turn != nil {
		s.turn.paused = true
	}
}

func (s *Session) turnEnded(l *link, ended transcript.TurnEnded) {
	// Qwen takes our closing for a cancel.
	closing := s.manager.ctx.Err() != nil && ended.Reason == transcript.StopCancelled
	if s.turn == nil || closing || errors.Is(ended.Err, acp.ErrEnded) {
		return // the exit ends the turn, and knows more
	}
	end, cause := transcript.TurnEnd{Reason: transcript.StopReason(s.root.text(string(ended.Reason))), Tokens: ended.Tokens}, ""
	switch {
	case errors.Is(ended.Err, acp.ErrSignIn):
		cause = l.conn.Explain("failed", ended.Err).Error()
		s.putFirst(s.turn.prompt) // kept, to be sent again after signing in
		s.turn.delivered, s.signIn = false, s.status().Harness.SignIn
	case ended.Err != nil:
		cause = ended.Err.Error()
		// Some harnesses send the error as a reply first.
		if said := s.root.finishMessage(); len(said) > len(cause)/2 && strings.HasSuffix(s.root.text(cause), said) {
			cause = reportAbove
		}
	case s.turn.failing:
		end.Reason, cause = transcript.StopError, reportAbove
	case end.Reason == "":
		end.Reason = transcript.StopDone
	}
	s.leaveShells(l)
	s.endTurn(end, cause)
}

func (s *Session) endTurn(end transcript.TurnEnd, cause string) {
	t := s.turn
	if t == nil {
		return
	}
	if t.first && !t.delivered {
		s.record.Prompted = false
	}
	end.Took = time.Since(t.started)
	s.tally.closeShare(t, &end)
	s.root.add(transcript.Entry{Kind: transcript.KindTurnEnd, End: &end, Text: s.root.text(cause)})
	s.root.plans = nil
	s.link.checkBelow()
	s.turn, s.lastTurn, s.record.Active = nil, &end, time.Now()
	s.expectWaking(s.link)
	if end.Reason == transcript.StopError || end.Reason != transcript.StopDone && !t.paused {
		s.pauseQueue()
	}
}

// stir notes work outside a turn. It counts as going on until the agent has been quiet for a while.
func (s *Session) stir(l *link) {
	if s.turn != nil || !l.ready {
		return
	}
	s.record.Active = time.Now()
	if l.settling != nil {
		l.settling.Reset(s.manager.Settle)
		return
	}
	l.since = time.Now()
	var timer *time.Timer
	settled := func() {
		if l.settling != timer {
			return
		}
		if l.stopSettling(); !l.active {
			l.unreported = 0
			s.root.closeMessage()
		}
	}
	timer = time.AfterFunc(s.manager.Settle, func() { s.confine(func() { s.edit(settled) }) })
	l.settling = timer
}

// expectWaking bridges the gap between a turn and the next, which the agent starts for a child that ended meanwhile.
func (s *Session) expectWaking(l *link) {
	if l != nil && l.unreported > 0 {
		s.stir(l)
	}
}

// working reports whether the agent works, or may, although no turn is open.
func (l *link) working() bool { return l.active || l.settling != nil || l.turnsChecked < l.turnsEnded }

func (l *link) stopSettling() {
	if l.settling != nil {
		l.settling.Stop()
		l.settling = nil
	}
}
