package session

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"battlelab/acp/harness"
	"battlelab/store/transcript"
)

const (
	// A harness may show that it is idle a moment before its transcript has the turn.
	flushWait  = 3 * time.Second
	flushEvery = 100 * time.Millisecond
)

// watcher is what [Session.serveConsole] carries from one look to the next.
type watcher struct {
	session *Session
	link    *link
	began   time.Time
	// failure is why the watcher itself ended the program.
	failure error

	conversation string
	transcript   harness.Transcript
	// moments is how much of the transcript has been taken in, and turns how many turns have been seen to end.
	moments, turns int
	// quietSince is when the program, or for one that reports no state its screen, was first seen at rest.
	quietSince time.Time
	outputs    int
	asking     asking
}

// step looks once and does what follows. It says how soon to look again even if nothing changes, or 0.
func (w *watcher) step() (again time.Duration) {
	s, c := w.session, w.link.console
	_ = s.manager.glanceAtSecrets() // a failure shows in SecretsProblem
	sight := c.Look()
	s.mu.Lock()
	news := sight != c.sight
	inTurn := s.turn != nil
	s.mu.Unlock()
	if news {
		w.follow(sight.Conversation)
		s.edit(func() {
			if c.sight = sight; sight.State == harness.ConsoleWorking && s.turn == nil {
				s.openConsoleTurn(w.link, Queued{})
			}
			inTurn = s.turn != nil
		})
	}
	w.noteHelpers(sight)
	if !s.manager.Window {
		again = w.unattended(sight)
	}
	switch {
	case sight.State != harness.ConsoleIdle && sight.State != harness.ConsoleUnknown:
		w.quietSince = time.Time{}
	case (inTurn || sight.Turns != w.turns) && !w.finish(sight):
		return flushEvery
	case w.send():
		return lookEvery
	}
	return again
}

// noteHelpers tells what the program runs for itself from what it is later asked to run.
func (w *watcher) noteHelpers(sight harness.Sight) {
	if w.link.helpers == nil && sight.State == harness.ConsoleIdle {
		helpers := w.link.trace.Jobs()
		w.session.edit(func() { w.link.helpers = helpers })
	}
}

// follow takes the id of the conversation that the program is in.
func (w *watcher) follow(conversation string) {
	s := w.session
	record := s.Status().Session
	if conversation == "" || conversation == record.Conversation {
		return
	}
	if past, ok := w.read(); ok {
		w.adopt(past)
	}
	owner, _ := s.manager.registry.Owner(record.Harness, conversation) // a failing registry shows at the next save
	if owner != "" && owner != s.id {
		// Two sessions for one conversation could each start a process on it.
		w.failure = fmt.Errorf("that conversation is session %s; open it from the rail", owner)
		w.link.stop(w.failure)
		return
	}
	s.edit(func() {
		if s.record.Prompted {
			s.root.notice(transcript.Info, "Another conversation was opened in the program. The session follows it from here.")
		}
		s.record.Conversation, s.record.Prompted = conversation, false
	})
	w.moments = 0
	if past, ok := w.read(); ok {
		w.adopt(past)
	}
}

// read gives the conversation as the harness has it now.
func (w *watcher) read() (harness.Past, bool) {
	record := w.session.Status().Session
	reader := w.session.manager.reader(record.Harness)
	if reader == nil || record.Conversation == "" {
		return harness.Past{}, false
	}
	if w.transcript == nil || w.conversation != record.Conversation {
		w.conversation = record.Conversation
		if opened, err := reader.Open(record.Conversation, record.Dir); err == nil {
			w.transcript = opened
		} else { // most write nothing until the first message
			w.transcript = nil
			return harness.Past{}, false
		}
	}
	past, err := w.transcript.Read()
	return past, err == nil
}

// finish ends the turn once the transcript has it, or has had its time, and reports whether it did.
func (w *watcher) finish(sight harness.Sight) bool {
	s := w.session
	w.quietSince = cmp.Or(w.quietSince, time.Now())
	past, ok := w.read()
	switch {
	case s.manager.reader(s.Status().Session.Harness) != nil:
		if !(ok && len(past.Moments) > w.moments && ended(past)) && time.Since(w.quietSince) < flushWait {
			return false
		}
	case sight.State == harness.ConsoleUnknown && !s.manager.Window:
		// With no signal and nobody watching, a screen that has stopped changing is all there is to go by.
		if outputs := w.link.console.Snapshot().Outputs; outputs != w.outputs {
			w.outputs, w.quietSince = outputs, time.Now()
		}
		if time.Since(w.quietSince) < s.manager.Settle {
			return false
		}
	}
	if ok {
		w.adopt(past)
	}
	w.turns, w.quietSince = sight.Turns, time.Time{}
	s.edit(s.closeConsoleTurn)
	return true
}

func ended(past harness.Past) bool {
	end, ok := past.Moments[len(past.Moments)-1].Event.(transcript.TurnEnded)
	return ok && end.Reason != transcript.StopUnfinished
}

// adopt takes in what is new in the harness's transcript, which on this route is the only source.
func (w *watcher) adopt(past harness.Past) {
	s := w.session
	w.moments = len(past.Moments)
	if past.Opening() == "" {
		return
	}
	err := s.catchUp(past)
	s.edit(func() {
		if err != nil {
			s.root.notice(transcript.Warning, "The harness's transcript could not be taken in: "+err.Error())
		}
		s.record.Prompted = true
		if !s.record.Named {
			s.record.Title = cmp.Or(s.veil.title(s.manager, past.Title), s.record.Title)
		}
		s.record.Model, s.record.Effort, s.record.Mode = cmp.Or(s.record.Model, past.Model), cmp.Or(s.record.Effort, past.Effort), cmp.Or(past.Mode, s.record.Mode)
	})
}

func (s *Session) openConsoleTurn(l *link, q Queued) {
	now := time.Now()
	s.turn = &turn{prompt: q, started: now, delivered: true, from: s.root.Len()}
	s.openShare(&l.meter)
	l.since, s.record.Active = now, now
}

// closeConsoleTurn ties the turn that we watched to the entries that the harness wrote for it.
func (s *Session) closeConsoleTurn() {
	t := s.turn
	if t == nil {
		return
	}
	message := t.prompt.Message
	said, end := -1, transcript.TurnEnd{Reason: transcript.StopDone}
	for seq := t.from; seq < s.root.Len(); seq++ {
		switch entry := s.root.At(seq); {
		case entry.Kind == transcript.KindUser && said < 0:
			said = seq
		case entry.End != nil:
			end.Reason = entry.End.Reason
		}
	}
	switch {
	case t.prompt.ID == 0: // typed in the pane
	case said >= 0:
		// The harness marks all that we paste as the user's own typing.
		s.root.Edit(said, func(e *transcript.Entry) { e.Author, e.Images = message.Author, message.Images })
		if message.receipt != nil {
			message.receipt.seq = said
		}
	default: // a command, or a program whose transcript we cannot read
		s.root.said(message)
		s.root.add(transcript.Entry{Kind: transcript.KindTurnEnd, End: &transcript.TurnEnd{Reason: transcript.StopUnknown}})
		end.Reason = transcript.StopUnknown
		s.record.Title = cmp.Or(s.record.Title, t.prompt.Shown)
	}
	end.Took = time.Since(t.started)
	s.tally.closeShare(t, &end)
	s.turn, s.lastTurn, s.record.Active = nil, &end, time.Now()
	if !slices.Contains([]transcript.StopReason{transcript.StopDone, transcript.StopUnknown}, end.Reason) && !t.paused {
		s.pauseQueue()
	}
}

// lastLines is the end of what a screen shows, for an error.
func lastLines(lines []string) string {
	const most = 15
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "" })
	return strings.Join(lines[max(len(lines)-most, 0):], "\n")
}
