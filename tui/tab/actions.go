package tab

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/transcript"
	"battlelab/tui/ask"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/editor"
)

// Back leaves a part that has the keys.
var Back = keys.Declare("session.back", "Go back to the composer", "esc").Hint("composer")

var (
	cancel    = keys.Declare("session.cancel", "Cancel the turn", "esc").Hint("cancel")
	interrupt = keys.Declare("session.interrupt", "Clear the draft, or else cancel the turn", "ctrl+c")
	search    = keys.Declare("session.search", "Search the conversation", "prefix /").Slash("search")
	queue     = keys.Declare("session.queue", "Queued messages", "prefix u").Slash("queue")
	cycleMode = keys.Declare("session.cycle_mode", "Switch to the next mode", "shift+tab")
	model     = keys.Declare("session.model", "Change the model", "prefix m").Slash("model")
	effort    = keys.Declare("session.effort", "Change the effort", "prefix e").Slash("effort")
	mode      = keys.Declare("session.mode", "Change the mode", "prefix d").Slash("mode")
	options   = keys.Declare("session.options", "All of the harness's options", "prefix O").Slash("options")
	start     = keys.Declare("session.start", "Resume or restart the session", "prefix s").Slash("resume")
	stop      = keys.Declare("session.stop", "Detach: stop its process", "prefix x").Slash("stop")
)

// urgent comes before the focused part's own bindings, so that it leads the footer.
func (t *Tab) urgent() []keys.Binding {
	if t.card == nil || t.focus == Request {
		return nil
	}
	return []keys.Binding{ask.Respond.Call(func() { t.SetFocus(Request) })}
}

func (t *Tab) actions() []keys.Binding {
	live := t.Status.State.Live()
	bindings := []keys.Binding{
		cancel.Call(t.Session.Cancel).Unless(keys.When(!t.Status.State.Busy(), "No turn is running")),
		interrupt.Call(t.interrupt),
		queue.Call(t.openQueue).Unless(keys.When(len(t.Status.Queue) == 0, "No message is queued")),
		start.Call(t.start).Unless(keys.When(live, "The session is live already")),
		stop.Do(t.Detach).Unless(keys.When(!live, "The session has no process")),
		switchRoute.Do(t.switchRoute).Unless(t.Status.WhyNotSwitch),
	}
	if t.screen == nil {
		bindings = append(bindings, search.Call(func() { t.SetFocus(Conversation); t.chat.StartSearch() }))
	}
	// On the terminal route, /model and its like are the program's own commands.
	if !t.Status.Terminal {
		bindings = append(bindings,
			cycleMode.Call(t.Session.CycleMode).Unless(t.lacks(transcript.Mode, "modes")),
			t.optionBinding(model, transcript.Model, "models"),
			t.optionBinding(effort, transcript.Effort, "efforts"),
			t.optionBinding(mode, transcript.Mode, "modes"),
			options.Call(t.pickOption).Unless(keys.When(len(t.Status.Options) == 0, "The session offers no options now")),
		)
	}
	return append(bindings, t.remedyActions()...)
}

func (t *Tab) interrupt() {
	switch {
	case t.HasDraft():
		t.composer.Clear()
		t.Host.Notify("Draft cleared. " + editor.Undo.Key() + " brings it back.")
	case t.Status.State.Busy():
		t.Session.Cancel()
	default:
		t.Host.Notify(keys.Quit.Key() + " quits.")
	}
}

// Detach ends the session's process.
func (t *Tab) Detach() tea.Cmd {
	detach := func() tea.Cmd {
		t.Session.Stop()
		return nil
	}
	return t.BeforeEnding("Stop", detach)
}

// BeforeEnding lists what still runs in the session, if anything does, and asks before it calls end. verb names what end does.
func (t *Tab) BeforeEnding(verb string, end func() tea.Cmd) tea.Cmd {
	running := func() ([]string, error) { return t.Session.Running(), nil }
	return pane.Fetch(t.Host, running, func(work []string) tea.Cmd {
		// A turn that the user has cancelled already is nothing to ask about.
		if len(work) == 0 || len(work) == 1 && !t.Status.Cancelled.IsZero() && !t.Status.Driven {
			return end()
		}
		dialog.Ask(t.Host, verb+" the session?", "The conversation is kept, but this is still running, and would end:\n\n"+strings.Join(work, "\n"),
			dialog.Answer{Label: "Let it work"}, dialog.Answer{Label: verb + " it", Do: end})
		return nil
	})
}
