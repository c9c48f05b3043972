package session

import (
	"cmp"
	"maps"
	"slices"

	"battlelab/acp/harness"
	"battlelab/store/transcript"
)

// leaveShells makes children of the commands that are still open when a turn ends.
func (s *Session) leaveShells(l *link) {
	if !s.status().Harness.CommandsRunOn {
		return
	}
	for _, c := range slices.SortedFunc(maps.Values(s.root.tools), func(a, b *call) int { return a.seq - b.seq }) {
		entry := s.root.At(c.seq)
		if tool := entry.Tool; tool.Kind == "execute" && tool.Status == transcript.InProgress && s.tree.byID[harness.ShellOf(tool.ID)] == nil {
			s.childChanged(l, "", transcript.Child{
				ID: harness.ShellOf(tool.ID), Kind: transcript.ChildShell, Title: cmp.Or(tool.Command, tool.Title),
				Status: tool.Status, Started: entry.At, Call: tool.ID,
			})
		}
	}
}

// followShell keeps such a child up with its call.
func (s *Session) followShell(l *link, tool *transcript.Tool) {
	switch n := s.tree.byID[harness.ShellOf(tool.ID)]; {
	case n == nil:
	case tool.Status == n.Status:
		s.heardFrom(n.ID, nil)
	default:
		s.childChanged(l, "", transcript.Child{ID: n.ID, Status: tool.Status})
	}
}

// shellOutput reads a shell's own file, or else what the harness's files have of its call.
func (v *ChildView) shellOutput(shell transcript.Child) (string, error) {
	m := v.session.manager
	if shell.Output != "" {
		return m.tail(shell)
	}
	if v.below == nil {
		return "", nil
	}
	past, _ := v.below.Conversation(v.id) // where the files have no call, there is no output
	for _, moment := range past.Moments {
		if call, ok := moment.Event.(transcript.ToolUpdate); ok && call.Output != nil {
			return m.shown(shell, *call.Output, false), nil
		}
	}
	return "", nil
}
