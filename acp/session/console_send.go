package session

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"battlelab/acp"
	"battlelab/acp/harness"
	"battlelab/store/transcript"
)

const notConfirmed = "Typed, not confirmed: look at the pane before you send it again. The text is in the sent history."

// take opens a turn for the next message, if the program can take it.
func (w *watcher) take() (q Queued, preface, conversation string, ok bool) {
	s, l := w.session, w.link
	s.mu.Lock()
	defer s.mu.Unlock()
	i := s.due()
	if i < 0 || l.ctx.Err() != nil || l.console.waiting(s.queue[i]) != "" {
		return q, "", "", false
	}
	q = s.queue[i]
	s.queue = slices.Delete(s.queue, i, i+1)
	c := l.console
	if c.briefedIn != "" && c.briefedIn != s.record.Conversation {
		s.record.Briefed = false // the user has begun another conversation from inside
	}
	preface, conversation = s.preface(c.Preface, q.Message), s.record.Conversation
	s.openConsoleTurn(l, q)
	return q, preface, conversation, true
}

// send pastes the next message if the program can take it, and reports whether it tried.
func (w *watcher) send() bool {
	s, c := w.session, w.link.console
	q, preface, conversation, ok := w.take()
	if !ok {
		return false
	}
	s.edit(func() {})

	err := w.paste(q, preface)
	s.edit(func() {
		switch {
		case err == nil:
			s.record.Prompted = true
			if s.briefed(preface); preface != "" {
				c.briefedIn = conversation
			}
			s.manager.countUse(q.Message)
			return
		case errors.Is(err, harness.ErrNotIdle) || errors.Is(err, harness.ErrHalfTyped):
			q.Paused = s.turn.paused
			s.putFirst(q) // nothing was written
		default:
			cause := "Nothing was sent: " + err.Error()
			if errors.Is(err, harness.ErrUnconfirmed) {
				cause = notConfirmed
			}
			s.root.said(q.Message)
			s.endTurn(transcript.TurnEnd{Reason: transcript.StopError}, cause)
		}
		s.turn = nil
	})
	return true
}

func (w *watcher) paste(q Queued, preface string) error {
	s := w.session
	message, err := s.manager.unseal(q.Message)
	if err != nil {
		return err
	}
	_ = s.manager.saveHistory() // a failure to record never holds a message back
	paste := harness.Paste{Text: message.Body(), Command: message.Command, Discard: q.discards}
	for _, image := range message.Images {
		paste.Images = append(paste.Images, image.Path)
	}
	unmark, err := s.mark(paste.Text)
	if err != nil {
		return err
	}
	paste.Text = prefaced(preface, paste.Text)
	ctx, done := s.manager.patiently(w.link.ctx)
	defer done()
	if err = w.link.console.Send(ctx, paste); err != nil && !errors.Is(err, harness.ErrUnconfirmed) {
		unmark()
	}
	return err
}

// unattended turns a permission dialog into a request, and gives up on whatever else keeps the program from going on.
func (w *watcher) unattended(sight harness.Sight) (again time.Duration) {
	s, l := w.session, w.link
	giveUp := func(what string) {
		w.failure = s.manager.scrub(fmt.Errorf("%s %s; open the session in the workbench. Its screen:\n\n%s", s.Status().Harness.Name, what, lastLines(l.console.Text())))
		l.stop(w.failure)
	}
	switch {
	case w.failure != nil: // the program is leaving, and its screen with it
	case sight.State == harness.ConsoleStarting || sight.State == harness.ConsoleUnknown && s.Status().Waiting != "":
		if time.Since(w.began) > s.manager.Patience {
			giveUp("did not become ready")
		}
		return time.Second
	case sight.State != harness.ConsoleBlocked:
	case sight.Permission:
		if err := w.answer(sight); err != nil {
			giveUp("asked, and could not be answered (" + err.Error() + ")")
		}
		w.blockedSince = time.Time{}
		return lookEvery
	default:
		// A dialog that is still being drawn may yet turn out to be a permission.
		if time.Since(w.blockedSince) > s.manager.Settle {
			giveUp("shows a dialog that only you can answer")
		}
		return flushEvery
	}
	return 0
}

var consoleAnswers = []transcript.Answer{{ID: "allow", Name: "Allow once", Kind: transcript.AllowOnce}, {ID: "reject", Name: "Reject", Kind: transcript.RejectOnce}}

func (w *watcher) answer(sight harness.Sight) error {
	s, l := w.session, w.link
	allowed := make(chan bool, 1)
	s.edit(func() {
		call := transcript.ToolUpdate{Tool: transcript.Tool{Title: s.root.revealed(sight.Asked)}, Output: new("")}
		l.requests = []request{{Request: transcript.Request{ID: acp.NextRequestID(), From: l.console.askerName, Call: call, Answers: consoleAnswers}, allowed: allowed}}
	})
	select {
	case allow := <-allowed:
		ctx, done := s.manager.patiently(l.ctx)
		defer done()
		return l.console.Answer(ctx, allow)
	case <-l.console.Exited():
		return nil
	}
}
