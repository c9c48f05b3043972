package tab

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/session"
	"battlelab/store/transcript"
	"battlelab/tui/badge"
	"battlelab/tui/job"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/screen"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

var (
	jump        = keys.Declare("session.jump", "Between terminal and composer", "prefix j")
	switchRoute = keys.Declare("session.route", "Switch route: ACP or terminal", "prefix S").Slash("route")
)

// onTerminal reports whether the session is live on the terminal route.
func (t *Tab) onTerminal() bool { return t.Status.Terminal && t.Status.State.Live() }

// Arrive gives the keys to the part that a user who comes to the session expects to have them.
func (t *Tab) Arrive() {
	t.recalled = false
	if t.SetFocus(Composer); t.onTerminal() {
		t.SetFocus(Conversation)
	}
}

// showScreen follows the session's terminal. A program that starts never takes the focus: keys
// meant for the composer could answer its first question.
func (t *Tab) showScreen(wasOnTerminal bool) {
	switch now := t.Status.Screen; {
	case now == nil:
		t.screen = nil
	case t.screen == nil || t.screen.Terminal != now:
		t.screen = screen.New(t.Host, now)
		for _, msg := range t.early {
			t.screen.Update(msg)
		}
		t.early = nil
	}
	if wasOnTerminal && !t.onTerminal() {
		if t.early = nil; t.focus == Conversation {
			t.SetFocus(Composer)
		}
	}
}

// TakesAllKeys implements [pane.Program].
func (t *Tab) TakesAllKeys() bool {
	return t.focus == Conversation && t.onTerminal() && (t.screen == nil || t.screen.TakesAllKeys())
}

// Watch implements [pane.Program].
func (t *Tab) Watch(shown, focused bool) tea.Cmd {
	if t.screen == nil {
		return t.followSupervisors(shown)
	}
	return tea.Batch(t.followSupervisors(shown), t.screen.Watch(shown, focused && t.focus == Conversation))
}

// terminalActions come before the other bindings, so that the way out of the pane leads the footer.
func (t *Tab) terminalActions() (bindings []keys.Binding) {
	if t.onTerminal() {
		to, hint := Conversation, "terminal"
		if t.focus == Conversation {
			to, hint = Composer, "composer"
		}
		bindings = append(bindings, jump.Call(func() { t.SetFocus(to) }).Hinted(hint))
	}
	if t.screen != nil {
		bindings = append(bindings, t.screen.Scrollback(func() { t.SetFocus(Conversation) }))
	}
	return bindings
}

func (t *Tab) start() {
	if t.Session.Start(session.Choices{}); t.Status.Terminal && !t.HasDraft() {
		t.SetFocus(Conversation)
	}
}

func (t *Tab) switchRoute() tea.Cmd {
	toTerminal := !t.Status.Terminal
	work := func() (bool, error) { return toTerminal, t.Session.SwitchRoute(context.Background()) }
	// Not held: ending a process may take seconds.
	return pane.Async(work, pane.Checked(t.Host, func(terminal bool) tea.Cmd {
		if terminal && t.focus == Composer && !t.HasDraft() {
			t.SetFocus(Conversation)
		}
		return nil
	}))
}

// runCommand runs a line of shell beside the conversation. The agent sees none of it unless the user attaches it.
func (t *Tab) runCommand(line string) tea.Cmd {
	return job.Run(t.Host, job.Options{Sessions: t.Sessions, Dir: t.Status.Dir, Command: line, Attach: func(output string) tea.Cmd {
		t.SetFocus(Composer)
		return t.composer.Update(tea.PasteMsg{Content: output})
	}})
}

// screenView draws a live terminal over one line of status. The program keeps its size whatever
// is queued or typed: a composer that grows covers it.
func (t *Tab) screenView(width, height int) pane.Frame {
	room := max(height-1, 0)
	frame := t.screen.View(width, room+t.grown).Sized(room).Focused(t.focus == Conversation)
	frame.Add(t.terminalStatus(width))
	t.zones.Add(0, 0, width, room, t.focusing(Conversation, t.screen))
	return frame
}

func (t *Tab) terminalStatus(width int) string {
	s := t.Status
	state := badge.Of(s, false).String()
	var asks string
	if i := slices.IndexFunc(s.Tree, func(child transcript.Child) bool { return child.NeedsYou && !isSupervisor(child) }); i >= 0 {
		asks = session.ChildName(s.Tree[i]) + " asks"
		state = text.Join(state, theme.Warn.Render(asks))
	}
	if len(s.Queue) == 0 {
		return text.Cut(text.Join(state, theme.Bad.Render(text.OneLine(t.unsaved())), theme.Warn.Render(t.warning), t.supervisorLine()), width)
	}
	waits := theme.Warn.Render(text.OneLine(cmp.Or(asks, s.Waiting)))
	if more := len(s.Queue) - 1; more > 0 {
		waits = text.Join(waits, theme.Dim.Render(fmt.Sprintf("%d more", more)))
	}
	hint := text.Hint(queue.Key(), "queue")
	// The reason matters more than the message, which the user has just written.
	const least = 16
	message := text.Cut(queuedRow(s.Queue[0]), max(width-text.Width(waits+hint+theme.Dot)-1, least))
	if line := text.Join(message, waits); text.Width(line+hint) >= width {
		return text.Cut(line, width)
	}
	return text.Spread(text.Join(message, cmp.Or(waits, state)), hint, width)
}

// noteProblem keeps a warning, such as a send that was not confirmed, until the next message.
func (t *Tab) noteProblem(entries []transcript.Entry) {
	for _, entry := range entries {
		switch {
		case t.screen == nil || entry.Author != "":
			t.warning = ""
		case entry.Level == transcript.Warning || entry.Level == transcript.Error:
			t.warning = text.OneLine(entry.Text)
		}
	}
}
