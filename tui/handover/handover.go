// Package handover is the dialogs of a handoff: to whom, quick or AI, and the preview.
package handover

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/assist"
	"battlelab/acp/assist/handoff"
	"battlelab/acp/session"
	"battlelab/tui/consult"
	"battlelab/tui/loadout"
	"battlelab/tui/pane"
	"battlelab/tui/widget/dialog"
)

// Options says which session is handed off, and where the new one goes.
type Options struct {
	Sessions  *session.Manager
	Assistant *assist.Assistant
	From      string
	Started   func(*session.Session) tea.Cmd
}

type handover struct {
	Options
	host pane.Host
}

// Open asks who takes over, unless the session has nothing to hand off.
func Open(host pane.Host, options Options) tea.Cmd {
	h := handover{options, host}
	return pane.Fetch(host, h.quick, func(*handoff.Brief) tea.Cmd { return loadout.Choose(host, h.Sessions, "Hand off to", h.chooseKind) })
}

func (h handover) quick() (*handoff.Brief, error) { return handoff.Quick(h.Sessions, h.From) }

func (h handover) chooseKind(target session.Target) tea.Cmd {
	show := (&preview{handover: h, target: target}).open
	write := func(ctx context.Context) (*handoff.Brief, error) { return handoff.Written(ctx, h.Assistant, h.From) }
	dialog.Ask(h.host, "Hand off to "+target.Name, "You can edit the first message before it is sent.",
		dialog.Answer{Label: "Quick: copy the recent turns", Do: func() tea.Cmd { return pane.Fetch(h.host, h.quick, show) }},
		dialog.Answer{Label: "AI: have the model write a short brief", Do: func() tea.Cmd {
			return consult.Run(h.host, h.Assistant, "Writing the brief", write, show)
		}})
	return nil
}
