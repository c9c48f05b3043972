package session

import (
	"cmp"
	"slices"
	"time"

	"battlelab/store/transcript"
)

// handle is the pump's step after the wire. Every text that leaves here has been cleaned and redacted.
func (s *Session) handle(l *link, from string, event transcript.Event) {
	l.heard = time.Now()
	if from != "" {
		from = s.root.text(from) // a child's id is stored
	}
	switch e := event.(type) {
	case transcript.Request:
		s.asked(l, from, e)
	case transcript.Withdrawn:
		l.takeRequest(int(e))
	default:
		if from == "" && l.replay != nil {
			l.replay.Add(event)
		}
		if from == "" && s.describes(l, event) || l.replaying {
			return // what we lack of a replay is added at its end
		}
		s.recordEvent(l, from, event)
	}
}

// describes takes an event that is about the session and no part of its conversation.
func (s *Session) describes(l *link, event transcript.Event) bool {
	text := s.root.text
	switch e := event.(type) {
	case transcript.Options:
		l.options = slices.Clone(e)
		for i := range l.options {
			l.options[i].Name, l.options[i].Choices = firstLine(text(e[i].Name)), s.root.choices(e[i].Choices)
		}
		s.rememberOptions(l)
	case transcript.Commands:
		l.commands = make(transcript.Commands, len(e))
		for i, c := range e {
			l.commands[i] = transcript.Command{Name: firstLine(text(c.Name)), Description: firstLine(text(c.Description)), Hint: firstLine(text(c.Hint))}
		}
	case transcript.Title:
		// A replay can offer the first prompt as a title, with what we once masked in it.
		if !l.replaying && !s.record.Named {
			s.record.Title = cmp.Or(s.veil.title(s.manager, string(e)), s.record.Title)
		}
	case transcript.Usage:
		if e.Cost != nil {
			e.Cost = &transcript.Cost{Amount: e.Cost.Amount, Currency: firstLine(text(e.Cost.Currency))}
		}
		s.measure(&l.meter, e)
		// Zero is never news: OpenCode reports it after a cancel.
		was := s.record.Usage
		s.record.Usage = transcript.Usage{Used: cmp.Or(e.Used, was.Used), Size: cmp.Or(e.Size, was.Size), Cost: cmp.Or(e.Cost, was.Cost)}
	case transcript.Limits:
		for i, limit := range e {
			e[i].Pool, e[i].Name, e[i].Unit = firstLine(text(limit.Pool)), firstLine(text(limit.Name)), firstLine(text(limit.Unit))
		}
		l.limits = e
	case transcript.Activity:
		// The harness's word is better than waiting for quiet.
		if l.active = bool(e); l.active {
			l.unreported = max(l.unreported-1, 0)
		} else if s.turn == nil {
			l.stopSettling()
			s.root.closeMessage()
			l.checkBelow()
			s.expectWaking(l)
		}
	case transcript.TurnFailing:
		if s.turn != nil {
			s.turn.failing = true
		}
	case transcript.TurnEnded:
		s.turnEnded(l, e)
	default:
		return false
	}
	return true
}

// recordEvent adds an event to the conversation that it belongs to.
func (s *Session) recordEvent(l *link, from string, event transcript.Event) {
	if from != "" {
		s.heardFrom(from, event)
	}
	to := s.recorderOf(from)
	before := to.Len()
	switch e := event.(type) {
	case transcript.Chunk:
		if e.Kind == transcript.KindUser && from == "" || e.Text == "" {
			return // what was sent is recorded when it is sent
		}
		to.chunk(e)
		if from == "" {
			s.stir(l)
		}
	case transcript.ToolUpdate:
		c := to.tool(e)
		l.describeRequests(c)
		s.followShell(l, to.At(c.seq).Tool)
		if from == "" && to.Len() > before {
			s.stir(l)
		}
	case transcript.Picture:
		to.picture(e, s.manager, s.record.Project)
	case transcript.Plan:
		to.setPlan(e)
	case transcript.Notice:
		to.notice(e.Level, e.Text)
	case transcript.Compaction:
		to.compaction(e)
	case transcript.Child:
		s.childChanged(l, from, e)
	}
}
