package logbook

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/tui/pane"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/text"
)

// OfferErase follows the saving of a secret. It asks only if stored text holds one.
func (l *Logbook) OfferErase() tea.Cmd {
	return l.count(func(hits int) {
		if hits > 0 {
			l.offer(hits)
		}
	})
}

func (l *Logbook) askToErase() tea.Cmd {
	l.host.Notify("Looking for secrets in the stored text…")
	return l.count(func(hits int) {
		l.host.Notify("")
		l.offer(hits)
	})
}

func (l *Logbook) count(then func(hits int)) tea.Cmd {
	return pane.Async(func() (int, error) { return l.Sessions.Exposed(l.ctx) }, pane.Checked(l.host, func(hits int) tea.Cmd {
		then(hits)
		return nil
	}))
}

func (l *Logbook) offer(hits int) {
	body := "Text stored earlier holds a secret in " + text.Count(hits, "place") + ". It is masked wherever it is shown, but is still in battlelab's files." +
		"\n\nErasing takes it out of them, and cannot be undone. The harnesses' own files stay as they are."
	label := "Erase " + text.Count(hits, "place")
	if hits == 0 {
		body = "No stored text holds a known secret. Text that was replaced, such as an old draft, may still lie in the registry's free space."
		label = "Wipe the free space"
	}
	dialog.Ask(l.host, "Erase secrets from stored text?", body, dialog.Answer{Label: "Not now"}, dialog.Answer{Label: label, Do: l.erase})
}

func (l *Logbook) erase() tea.Cmd {
	l.host.Notify("Erasing…")
	return pane.Async(func() (int, error) { return l.Sessions.Erase(l.ctx) }, pane.Checked(l.host, func(hits int) tea.Cmd {
		l.host.Notify("Erased " + text.Count(hits, "place") + ", and wiped the free space.")
		return nil
	}))
}
