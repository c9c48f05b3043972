package tab

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/crew/supervisor"
	"battlelab/store/transcript"
	"battlelab/tui/badge"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

// ShowAgent is bound by the page, which has the right column.
var ShowAgent = keys.Declare("session.supervisors", "Agent tab: supervisors", "prefix V").Slash("supervisors")

// Supervision follows a session's supervisors for as long as they are wanted.
type Supervision struct{ end context.CancelFunc }

// Follow starts or ends that. apply gets them at once, and again at each change.
func (s *Supervision) Follow(t *Tab, wanted bool, apply func([]supervisor.View)) tea.Cmd {
	if wanted == (s.end != nil) {
		return nil
	}
	if !wanted {
		s.end()
		s.end = nil
		return nil
	}
	ctx, end := context.WithCancel(context.Background())
	s.end = end
	return pane.Follow(ctx, t.Host, pane.StreamEvery, t.Crew.Supervisors.Watch(t.Session).Next, func(views []supervisor.View) tea.Cmd {
		apply(views)
		return nil
	})
}

func isSupervisor(child transcript.Child) bool { return child.Kind == transcript.ChildSupervisor }

// followSupervisors costs nothing for a session that has never had one.
func (t *Tab) followSupervisors(shown bool) tea.Cmd {
	return t.supervision.Follow(t, shown && slices.ContainsFunc(t.Status.Tree, isSupervisor), func(views []supervisor.View) {
		if t.supervisor = nil; len(views) > 0 {
			t.supervisor = &views[Foremost(views)]
		}
	})
}

// Foremost is the index of the supervisor that has not ended, or else of the newest.
func Foremost(views []supervisor.View) int {
	for i, view := range slices.Backward(views) {
		if !view.State.Ended() {
			return i
		}
	}
	return len(views) - 1
}

// supervisorLine says what the supervisor is doing. One that has ended is news until the next message.
func (t *Tab) supervisorLine() string {
	v := t.supervisor
	if v == nil || v.State.Ended() && (len(v.Decisions) == 0 || t.spoken.After(v.Decisions[len(v.Decisions)-1].At)) {
		return ""
	}
	line := theme.Keyword.Render("/"+string(v.Kind)) + " " + badge.Supervisor(v.State).String()
	if v.State == supervisor.NeedsYou {
		return text.Join(line, theme.Warn.Render(text.OneLine(v.Reason)))
	}
	return text.Join(line, theme.Dim.Render(text.OneLine(v.Reason)))
}

// supervisorLines go under the conversation. The reason to wait for the user gets the room that it needs.
func (t *Tab) supervisorLines(width int) []string {
	const mostLines = 3
	line, hint := t.supervisorLine(), text.Hint(ShowAgent.Key(), "more")
	switch {
	case line == "":
		return nil
	case t.supervisor.State == supervisor.NeedsYou && text.Width(line+hint) >= width:
		head := theme.Keyword.Render("/"+string(t.supervisor.Kind)) + " " + badge.Supervisor(supervisor.NeedsYou).String()
		why := text.Wrap(text.OneLine(t.supervisor.Reason), width, theme.Warn)
		return append([]string{text.Spread(head, hint, width)}, why[:min(len(why), mostLines)]...)
	}
	return []string{text.Spread(line, hint, width)}
}
