package desk

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/acp/session"
	"battlelab/tui/launch"
)

// Launch opens the new-session dialog.
func (d *Desk) Launch() tea.Cmd {
	return d.launchThen(d.tick, func() tea.Cmd { return d.pickTemplate("") })
}

// launchIn opens it on a directory that may be in a worktree.
func (d *Desk) launchIn(dir string) tea.Cmd {
	options := d.launchOptions(d.tick, nil)
	options.Dir, options.InPlace = dir, true
	return launch.Open(d.Host, options)
}

// launchThen calls then once the new session is on screen, or fromTemplate, which may be nil, if the user asks for that.
func (d *Desk) launchThen(then, fromTemplate func() tea.Cmd) tea.Cmd {
	return launch.Open(d.Host, d.launchOptions(then, fromTemplate))
}

func (d *Desk) launchOptions(then, fromTemplate func() tea.Cmd) launch.Options {
	opening := func(then func() tea.Cmd) func(*session.Session) tea.Cmd {
		return func(s *session.Session) tea.Cmd { return d.openThen(d.tabOf(s).Session.ID(), then) }
	}
	options := launch.Options{Sessions: d.Sessions, Dir: d.dir, Launched: opening(then)}
	if fromTemplate != nil {
		options.FromTemplate = opening(func() tea.Cmd { return tea.Batch(then(), fromTemplate()) })
	}
	if d.current != nil {
		status := d.current.Status
		options.Loadout = status.Loadout
		options.Dir, options.Harness, options.Terminal = status.Dir, status.Harness.ID, status.Terminal && len(status.Harness.ACP) > 0
	}
	return options
}
