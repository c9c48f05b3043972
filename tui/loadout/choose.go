// Package loadout is what the dialogs share about loadouts: choosing one, and saying what it applies.
package loadout

import (
	"errors"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/session"
	"battlelab/tui/pane"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/text"
)

// Choose asks for a loadout or an installed harness. The name that chosen gets is fit to show, and its spec has no directory.
func Choose(host pane.Host, sessions *session.Manager, title string, chosen func(session.Target) tea.Cmd) tea.Cmd {
	return pane.Fetch(host, sessions.Targets, func(targets []session.Target) tea.Cmd {
		if len(targets) == 0 {
			host.Fail(errors.New("no agent is installed; battlelab doctor says how to get one"))
			return nil
		}
		var items []dialog.Item
		for _, target := range targets {
			target.Name = text.OneLine(sessions.Redactor.Text(target.Name))
			item := dialog.Item{Label: target.Name, Do: func() tea.Cmd { return chosen(target) }}
			if target.Spec.Loadout != "" {
				item.Note = "a loadout of " + target.HarnessName
			} else if target.Spec.Terminal {
				item.Note = "in its terminal"
			}
			items = append(items, item)
		}
		dialog.Pick(host, title, items, 0)
		return nil
	})
}
