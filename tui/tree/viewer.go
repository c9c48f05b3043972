package tree

import (
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/session"
	"battlelab/store/transcript"
	"battlelab/tui/ask"
	"battlelab/tui/badge"
	"battlelab/tui/chat"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/text"
)

var stop = keys.Declare("tree.stop", "Stop the supervisor, subagent, session, workflow or background command", "ctrl+x").Hint("stop it")

// Source is the session whose children are shown.
type Source struct {
	Host pane.Host
	// Status is the session as it was last drawn.
	Status *session.Status
	// Follow gives the function that waits for a child's next update.
	Follow func(child string) func(context.Context) (session.ChildUpdate, error)
	Stop   func(child string)
	// Answer takes the user to the session's request.
	Answer func() tea.Cmd
	// Supervisor opens the Agent tab on a supervisor, and StopSupervisor ends one.
	Supervisor, StopSupervisor func(id string) tea.Cmd
	// Session goes to a delegate or a spawn. Run and StopRun act on a run of one of our workflows.
	Session, Run, StopRun func(id string) tea.Cmd
}

// Stopping is the key that stops a child.
func (s Source) Stopping(child transcript.Child) keys.Binding {
	if child.Kind == transcript.ChildSupervisor {
		return stop.Do(func() tea.Cmd { return s.StopSupervisor(child.ID) }).Unless(keys.When(child.Status.Finished(), "It has ended"))
	}
	if child.Kind == transcript.ChildRun {
		return stop.Do(func() tea.Cmd { return s.StopRun(child.ID) }).Unless(keys.When(child.Status.Finished(), "It has ended"))
	}
	return stop.Call(func() {
		s.Stop(child.ID)
		s.Host.Notify("Asked to stop: " + session.ChildName(child))
	}).Unless(func() string { return s.Status.WhyNotStop(child) })
}

// Open shows a child in a dialog, and follows it until that is closed.
func (s Source) Open(child transcript.Child) tea.Cmd {
	switch {
	case child.Kind == transcript.ChildSupervisor:
		return s.Supervisor(child.ID)
	case child.Kind == transcript.ChildRun:
		return s.Run(child.ID)
	case child.Session != "":
		return s.Session(child.Session)
	}
	ctx, cancel := context.WithCancel(context.Background())
	v := &viewer{Source: s, opened: child, end: cancel, chat: chat.New(s.Host, s.Status.Dir)}
	// Each dialog closes on the way to a request, however deep the last was opened.
	v.Answer = func() tea.Cmd {
		v.close()
		return s.Answer()
	}
	v.agents = &agents{Source: v.Source, workflow: child.ID}
	v.chat.SetFocused(true)
	s.Host.Open(v)
	return pane.Follow(ctx, s.Host, pane.StreamEvery, s.Follow(child.ID), v.apply)
}

// viewer is the dialog: an agent's conversation, the end of a shell's output, or a workflow's agents.
type viewer struct {
	Source
	opened transcript.Child
	end    context.CancelFunc
	chat   *chat.Chat
	agents *agents

	// heard is set once last has come.
	heard bool
	last  session.ChildUpdate
	zones pane.Zones
}

func (v *viewer) apply(update session.ChildUpdate) tea.Cmd {
	v.heard, v.last = true, update
	v.chat.Apply(update.Entries)
	return nil
}

// child comes from the status, since only that says who needs the user.
func (v *viewer) child() transcript.Child {
	if i := slices.IndexFunc(v.Status.Tree, func(c transcript.Child) bool { return c.ID == v.opened.ID }); i >= 0 {
		return v.Status.Tree[i]
	}
	return v.opened
}

func (v *viewer) body() pane.Pane {
	if v.child().Kind == transcript.ChildWorkflow {
		return v.agents
	}
	return v.chat
}

func (v *viewer) Title() string { return badge.ChildLabel(v.child()) }

func (v *viewer) Size() (width, height int) { return 120, 36 }

func (v *viewer) close() {
	v.end()
	v.Host.Close(v)
}

func (v *viewer) Bindings() []keys.Binding {
	leave := dialog.Dismiss.Call(v.close)
	if v.chat.Searching() {
		return append(v.chat.Bindings(), leave)
	}
	child := v.child()
	answer := ask.Respond.Do(v.Answer).Unless(keys.When(!child.NeedsYou, "It is not waiting for an answer"))
	return append([]keys.Binding{answer, leave, v.Stopping(child)}, v.body().Bindings()...)
}

func (v *viewer) Update(msg tea.Msg) tea.Cmd {
	if _, mouse := msg.(tea.MouseMsg); mouse {
		return v.zones.Route(msg)
	}
	return v.body().Update(msg)
}

var states = map[transcript.Status]string{
	transcript.Pending: "state unknown", transcript.InProgress: "running",
	transcript.Completed: "done", transcript.Failed: "failed", transcript.Cancelled: "stopped",
}

func (v *viewer) View(width, height int) pane.Frame {
	child := v.child()
	state := text.Join(append([]string{badge.ChildMark(child) + " " + states[child.Status]}, badge.ChildFacts(child, time.Now())...)...)
	aside := theme.Dim.Render("below " + text.Cut(v.Status.Name(), width/3))
	if child.NeedsYou {
		aside = text.Hint(ask.Respond.Key(), "to answer")
	}
	frame := pane.Frame{Lines: []string{text.Cut(text.Join(state, aside), width), text.Rule("", "", width, theme.Dim)}}
	if v.last.Problem != nil {
		frame.Add(text.Wrap(theme.Caution+" "+text.OneLine(v.last.Problem.Error()), width, theme.Warn)...)
	} else if child.Kind == transcript.ChildShell {
		v.chat.SetOutput(v.last.Output)
	}
	v.chat.SetChildren(v.Status.Tree, v.Open)

	room := max(height-len(frame.Lines), 0)
	v.zones.Reset()
	v.zones.Add(0, len(frame.Lines), width, room, v.body().Update)
	body := v.body().View(width, room)
	if len(body.Lines) == 0 && v.heard && v.last.Problem == nil {
		body = pane.Centred(width, room, theme.Dim.Render(nothing(child)), "", text.Hint(dialog.Dismiss.Key(), "closes this"))
	}
	frame.Stack(body, "", 0)
	return frame.Sized(height)
}

func nothing(child transcript.Child) string {
	what := map[transcript.ChildKind]string{
		transcript.ChildAgent: "No messages", transcript.ChildWorkflow: "No agents", transcript.ChildShell: "No output",
	}[child.Kind]
	if child.Running() {
		return what + " yet."
	}
	return what + "."
}
