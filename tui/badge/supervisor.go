package badge

import (
	"slices"

	"battlelab/acp/crew/supervisor"
	"battlelab/acp/session"
	"battlelab/store/transcript"
	"battlelab/tui/theme"
)

// Supervisor is the badge for a supervisor's state.
func Supervisor(state supervisor.State) Badge {
	switch state {
	case supervisor.NeedsYou:
		return badges[session.NeedsYou]
	case supervisor.Paused:
		return Badge{theme.Warn, theme.Waiting, string(state)}
	case supervisor.Met:
		return Badge{theme.Good, theme.Done, string(state)}
	case supervisor.Stopped:
		return Badge{theme.Warn, theme.Stopped, string(state)}
	}
	return Badge{theme.Accent, theme.Running, string(state)}
}

// WorkingBelow counts what runs below a session, but for its supervisor, which stands above the work.
func WorkingBelow(status session.Status) int {
	if status.RunningBelow > 0 && slices.ContainsFunc(status.Tree, func(child transcript.Child) bool { return child.Kind.Drives() && child.Running() }) {
		return status.RunningBelow - 1
	}
	return status.RunningBelow
}
