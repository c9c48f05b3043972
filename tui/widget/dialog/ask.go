// Package dialog has the small dialogs that any pane may open.
package dialog

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/list"
	"battlelab/tui/widget/text"
)

// The keys that dialogs share.
var (
	Accept  = keys.Declare("dialog.accept", "Choose the selected row", "enter").Hint("choose")
	Dismiss = keys.Declare("dialog.dismiss", "Close the dialog", "esc", "ctrl+c").Hint("close")
)

// Answer is one way out of a question. Do may be nil.
type Answer struct {
	Label string
	Do    func() tea.Cmd
}

type question struct {
	host        pane.Host
	title, body string
	answers     []Answer
	list        list.List
	listAt      int
}

// Ask opens a question. The first answer starts selected, so make it the harmless one. Esc gives no answer.
func Ask(host pane.Host, title, body string, answers ...Answer) {
	q := &question{host: host, title: title, body: body, answers: answers}
	q.list.Reset(len(answers))
	host.Open(q)
}

func (q *question) Title() string { return q.title }

func (q *question) Size() (width, height int) { return 60, 20 }

func (q *question) Bindings() []keys.Binding {
	return append(q.list.Bindings(), Accept.Do(q.answer), Dismiss.Call(func() { q.host.Close(q) }))
}

func (q *question) answer() tea.Cmd {
	q.host.Close(q)
	if do := q.answers[q.list.Selected()].Do; do != nil {
		return do()
	}
	return nil
}

func (q *question) Update(msg tea.Msg) tea.Cmd {
	if q.list.Mouse(msg, q.listAt) {
		return q.answer()
	}
	return nil
}

func (q *question) View(width, height int) pane.Frame {
	lines := append(text.Wrap(q.body, width, theme.Plain), "")
	lines = lines[:max(min(len(lines), height-len(q.answers)), 0)]
	q.listAt = len(lines)
	rows := q.list.View(width, height-len(lines), func(i, _ int, _ bool) string { return q.answers[i].Label })
	return pane.Frame{Lines: append(lines, rows...)}
}

// Discard asks before unsaved changes to something are dropped.
func Discard(host pane.Host, what string, then func() tea.Cmd) {
	Ask(host, "Unsaved changes", "Your changes to "+what+" are not saved.",
		Answer{Label: "Keep editing"}, Answer{Label: "Discard and leave", Do: then})
}

// Closing binds [Dismiss] for a dialog that may be a [pane.Guard].
func Closing(host pane.Host, d pane.Dialog) keys.Binding {
	return Dismiss.Do(func() tea.Cmd {
		return pane.Leave(d, func() tea.Cmd {
			host.Close(d)
			return nil
		})
	})
}
