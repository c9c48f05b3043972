package desk

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/acp/session"
	"battlelab/tui/launch"
)

// Launch opens the new-session dialog.
func (d *Desk) Launch() tea.Cmd { return d.launchThen(d.tick) }

func (d *Desk) launchThen(then func() tea.Cmd) tea.Cmd {
	options := launch.Options{Sessions: d.Sessions, Dir: d.dir, Launched: func(s *session.Session) tea.Cmd {
		return d.openThen(d.tabOf(s).Session.ID(), then)
	}}
	if d.current != nil {
		status := d.current.Status
		options.Dir, options.Harness, options.Terminal = status.Dir, status.Harness.ID, status.Terminal && len(status.Harness.ACP) > 0
	}
	return launch.Open(d.Host, options)
}
