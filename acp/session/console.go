package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"battlelab/acp/harness"
	"battlelab/acp/terminal"
	"battlelab/store/transcript"
)

const (
	// lookEvery spaces out the looks at a screen that keeps changing.
	lookEvery = 30 * time.Millisecond
	// lastLook follows the last change, since a conversation's id is learned from files and not from the screen.
	lastLook = time.Second
	// The size that a program starts with. A pane resizes it when it is first drawn.
	startCols, startRows = 120, 36
)

// console is a link's side of the terminal route. The session's lock guards it.
type console struct {
	*harness.Console
	sight harness.Sight
	// asker is the child whose dialog is in sight, where that is certain.
	asker, askerName string
	// briefedIn is the conversation that has had the preface, where that is known.
	briefedIn string
	// due is signalled when the queue may have something to send.
	due chan struct{}
}

// openConsole starts the harness's own UI on the session's conversation.
func (s *Session) openConsole(l *link, h harness.Harness, launch harness.Launch, choices Choices) error {
	s.mu.Lock()
	record, torn := s.record, s.veil.torn
	s.mu.Unlock()
	if torn {
		return errors.New("the harness's own UI would show a secret that was sent to this conversation, and that can no longer be masked; use the ACP route")
	}
	choices, err := s.vetChoices(l, h, launch, choices)
	if err != nil {
		return err
	}
	seat := harness.Seat{
		Model: cmp.Or(choices.Model, record.Model), Effort: cmp.Or(choices.Effort, record.Effort), Mode: cmp.Or(choices.Mode, record.Mode),
		Cols: startCols, Rows: startRows,
	}
	if asking := h.Asking; choices.Ask && choices.Mode == "" && len(asking) > 0 && !slices.Contains(asking, seat.Mode) {
		seat.Mode = asking[0]
	}
	if record.Prompted {
		seat.Conversation = record.Conversation
	}
	opened, err := h.OpenConsole(l.ctx, launch, seat)
	if err != nil {
		return err
	}
	s.edit(func() {
		l.console, l.trace = &console{Console: opened, due: make(chan struct{}, 1)}, opened.Trace()
		s.record.Model, s.record.Effort, s.record.Mode = seat.Model, seat.Effort, seat.Mode
		if record.Briefed {
			l.console.briefedIn = seat.Conversation
		} else if opened.Preface != "" {
			s.root.notice(transcript.Warning, ComposerCarries)
		}
		if record.Launch.Effort != "" && seat.Effort != "default" && !h.TakesEffort() {
			s.root.noticeOnce(h.Name + " takes no effort on the terminal route, so it runs at its own.")
		}
		if record.Prompted && record.Conversation == "" {
			s.root.notice(transcript.Info, "The program was started afresh: it has no conversation that battlelab can reopen.")
		}
	})
	return nil
}

// serveConsole is the one goroutine of a terminal link. It watches the screen, reads the harness's
// transcript after each turn, and sends what is due, so that none of these overtakes another.
func (s *Session) serveConsole(l *link) {
	c := l.console
	defer context.AfterFunc(l.ctx, c.Stop)()
	w := &watcher{session: s, link: l, began: time.Now()}
	if past, ok := w.read(); ok {
		w.moments = len(past.Moments) // the start has taken those in
	}
	var afterwards <-chan time.Time
	for running := true; running; {
		changed := c.Changed()
		var again <-chan time.Time
		if wait := w.step(); wait > 0 {
			again = time.After(wait)
		}
		select {
		case <-changed:
			time.Sleep(lookEvery)
			afterwards = time.After(lastLook)
		case <-c.due:
		case <-again:
		case <-afterwards:
		case <-c.Exited():
			running = false
		}
	}
	c.Stop()
	if past, ok := w.read(); ok {
		w.adopt(past)
	}
	s.edit(func() {
		l.ready, l.requests, c.asker = false, nil, ""
		if s.turn != nil {
			s.root.markCutOff()
			s.closeConsoleTurn()
		}
		s.record.WasLive = s.record.WasLive && s.manager.ctx.Err() != nil
		if l.ctx.Err() == nil && !c.Succeeded() {
			s.lastScreen = c.Terminal
			s.problem = s.manager.scrub(fmt.Errorf("%s stopped with %s", s.status().Harness.Name, c.Outcome()))
		}
		s.problem = cmp.Or(w.failure, s.problem)
	})
}

// consoleState is the session's state by what its program shows.
func (s *Session) consoleState(c *console) State {
	switch {
	case c.sight.State == harness.ConsoleBlocked:
		return NeedsYou
	case s.turn != nil || c.sight.State == harness.ConsoleWorking || s.link.working() || s.tree.agents > 0:
		return Working
	case c.sight.State == harness.ConsoleStarting:
		return Starting
	case c.sight.State == harness.ConsoleUnknown:
		return Unknown
	}
	return Idle
}

// blind reports whether a program is running that gives no sign of its state.
func (s *Session) blind() bool {
	return s.link != nil && s.link.console != nil && s.link.console.sight.State == harness.ConsoleUnknown
}

// waiting says why a message cannot be pasted now, or "" if it can.
func (c *console) waiting(q Queued) string {
	switch c.sight.State {
	case harness.ConsoleStarting:
		return "it is still starting"
	case harness.ConsoleWorking:
		return "it is working"
	case harness.ConsoleBlocked:
		return "a dialog is open in the pane"
	case harness.ConsoleUnknown:
		if !q.pressed {
			return "its state is unknown, so only your own key sends"
		}
	case harness.ConsoleIdle:
	}
	if c.sight.HalfTyped && !q.discards {
		return "there is half-typed text in the pane"
	}
	return ""
}

// describeConsole fills in a status. The program shows its own model and mode, and tells us of no change to them.
func (s *Session) describeConsole(status *Status) {
	status.Model, status.Effort, status.Unasked, status.Steers = "", "", false, false
	status.Screen = s.lastScreen
	if s.link == nil || s.link.console == nil {
		return
	}
	c := s.link.console
	status.Screen, status.HalfTyped = c.Terminal, c.sight.HalfTyped
	status.started = status.started && c.sight.State != harness.ConsoleStarting
	if i := s.due(); i >= 0 {
		status.Waiting = c.waiting(s.queue[i])
	}
}

// WhyNotSwitch says why the session cannot move to its other route now, or "".
func (s Status) WhyNotSwitch() string {
	switch h := s.Harness; {
	case len(h.ACP) == 0 || len(h.Terminal) == 0:
		return h.Name + " has only one route"
	case s.Prompted && h.Tested == "":
		return h.Name + " is not known to keep one conversation on both routes"
	case s.Elsewhere != nil:
		return "The session is live in " + s.Elsewhere.String()
	case s.State.Busy() && s.Prompted:
		return "Wait until the session has halted"
	case s.HalfTyped:
		return "Send or clear the half-typed text in the pane first"
	}
	return ""
}

// SwitchRoute moves a halted session between ACP and the harness's own UI, under the same conversation.
func (s *Session) SwitchRoute(ctx context.Context) error {
	status := s.Status()
	if reason := status.WhyNotSwitch(); reason != "" {
		return errors.New(reason)
	}
	route, installed := TerminalRoute, status.Harness.TerminalInstalled
	if status.Terminal {
		route, installed = ACPRoute, status.Harness.Installed
	}
	if err := installed(s.manager.Env); err != nil {
		return err
	}
	if err := s.Detach(ctx); err != nil {
		return err
	}
	s.Start(Choices{Route: route})
	return nil
}

// RunCommand runs a shell command in a terminal of its own. If it is still running, it ends with the manager.
func (m *Manager) RunCommand(dir, commandLine string, cols, rows int) (*terminal.Terminal, error) {
	if !m.admit() {
		return nil, errClosed
	}
	_ = m.RefreshSecrets() // a failure shows in SecretsProblem
	t, err := terminal.Start(terminal.Config{Command: harness.ShellCommand(m.Env, dir, commandLine), Cols: cols, Rows: rows, Redactor: m.Redactor})
	if err != nil {
		m.running.Done()
		return nil, err
	}
	go func() {
		defer m.running.Done()
		select {
		case <-t.Exited():
		case <-m.ctx.Done():
		}
		t.Stop()
	}()
	return t, nil
}
