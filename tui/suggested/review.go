package suggested

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/assist/suggest"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/pager"
	"battlelab/tui/widget/text"
)

// Enter does not send: one typed ahead, while the messages were being read, would pass for consent.
var (
	send       = keys.Declare("suggested_preview.send", "Send what the preview shows", "y").Hint("send")
	scrollDown = keys.Declare("suggested_preview.down", "Scroll the preview down", "pgdown", "down", "j")
	scrollUp   = keys.Declare("suggested_preview.up", "Scroll the preview up", "pgup", "up", "k")
)

// review is the dialog that shows exactly what an analysis would send, and asks.
type review struct {
	tab   *Suggested
	plan  *suggest.Plan
	pager pager.Pager
}

func (r *review) Title() string { return "Send this to " + r.tab.line(r.plan.Provider) + "?" }

func (r *review) Size() (width, height int) { return 120, 50 }

func (r *review) Bindings() []keys.Binding {
	return []keys.Binding{
		send.Do(r.send), dialog.Dismiss.Call(func() { r.tab.host.Close(r) }).Hinted("send nothing"),
		scrollDown.Call(r.pager.Down), scrollUp.Call(r.pager.Up),
	}
}

func (r *review) send() tea.Cmd {
	r.tab.host.Close(r)
	agree := func() (*suggest.Plan, error) { return r.plan, r.tab.suggester.Consent(r.plan) }
	return pane.Fetch(r.tab.host, agree, r.tab.carryOut)
}

func (r *review) Update(msg tea.Msg) tea.Cmd {
	if turn, ok := msg.(tea.MouseWheelMsg); ok {
		r.pager.Wheel(turn)
	}
	return nil
}

func (r *review) View(width, height int) pane.Frame {
	return r.pager.View(width, height, scrollDown.Key(), func() []string {
		lines := text.Wrap(suggest.Summary(r.plan.Stats)+".", width, theme.Plain)
		about := append([]string{suggest.LeftOut(r.plan.Stats)}, r.plan.Notes...)
		if r.plan.NeedsConsent {
			about = append(about, "Later analyses with this provider do not ask; "+preview.Key()+" previews one.")
		}
		lines = append(lines, text.Wrap(r.tab.options.Show(strings.Join(about, "\n")), width, theme.Dim)...)
		for _, part := range [][2]string{{"Your messages", r.plan.Input()}, {"The instructions", r.plan.Question.Instructions}} {
			lines = append(lines, "", text.Rule(theme.Bold.Render(part[0]), "", width, theme.Dim))
			lines = append(lines, text.Wrap(r.tab.options.Show(part[1]), width, theme.Plain)...)
		}
		return lines
	})
}
