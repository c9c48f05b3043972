// Package arena is the dialogs for battles: starting one, comparing its contenders, and the earlier ones.
package arena

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/acp/crew/battle"
	"battlelab/acp/session"
	"battlelab/tui/pane"
	"battlelab/tui/widget/text"
)

// Options connects the dialogs to the workbench.
type Options struct {
	Host     pane.Host
	Sessions *session.Manager
	Battles  *battle.Battles
	// Dir is in the project at hand.
	Dir string
	// Visit shows a session.
	Visit func(id string) tea.Cmd
}

func (o Options) show(outside string) string { return o.Sessions.Redactor.Text(outside) }

func (o Options) line(outside string) string { return text.OneLine(o.show(outside)) }
