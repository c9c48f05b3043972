package desk

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/assist/digest"
	"battlelab/tui/consult"
	"battlelab/tui/handover"
	"battlelab/tui/keys"
	"battlelab/tui/overview"
	"battlelab/tui/pane"
)

var (
	wand    = keys.Declare("session.wand", "The wand: have the model name the session").Slash("wand")
	handOff = keys.Declare("session.handoff", "Hand off to a new session").Slash("handoff")
)

func (d *Desk) assistBindings() []keys.Binding {
	t, id := d.current, d.currentID()
	return []keys.Binding{
		wand.Do(func() tea.Cmd { return d.wand(id) }),
		overview.AskRecap.Do(func() tea.Cmd { return t.AskForNote(digest.Recap, "Recap", d.revealOverview) }),
		overview.AskReview.Do(func() tea.Cmd { return t.AskForNote(digest.Review, "Review", d.revealOverview) }),
		handOff.Do(func() tea.Cmd {
			return handover.Open(d.Host, handover.Options{Sessions: d.Sessions, Assistant: d.Assistant, From: id, Started: d.shown})
		}),
		overview.FollowLink.Do(d.followLink).Unless(keys.When(len(d.links()) == 0, "This session has no parent and no handoff")),
	}
}

func (d *Desk) wand(id string) tea.Cmd {
	name := func(ctx context.Context) (string, error) { return digest.Title(ctx, d.Assistant, id) }
	return consult.Run(d.Host, d.Assistant, "Naming the session", name, func(title string) tea.Cmd {
		return pane.Attempt(d.Host, func() error { return d.Sessions.Rename(id, title) }, func() { d.Host.Notify("Named it " + title + ".") })
	})
}
