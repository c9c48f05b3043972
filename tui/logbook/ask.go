package logbook

import (
	"context"
	"fmt"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/assist/inquiry"
	"battlelab/tui/consult"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

// answer is the last good one. While there is one, its links are the rows, and typing writes the next question.
type answer struct {
	inquiry.Answer
	// top is the first line in view, of a text that is longer than its room.
	top, room, length int
}

func (l *Logbook) ask() tea.Cmd {
	if !l.searching() {
		l.host.Notify("Type a question first, such as “where did I fix the rounding?”, then press " + ask.Key() + ".")
		return nil
	}
	question, within := l.query.Text(), l.filters.now()
	work := func(ctx context.Context) (inquiry.Answer, error) {
		return inquiry.Ask(ctx, l.Assistant, question, within)
	}
	return consult.Run(l.host, l.Assistant, "Ask the Logbook", work, func(given inquiry.Answer) tea.Cmd {
		l.answer = &answer{Answer: given}
		l.search(false)
		return l.reload() // a link may lead to a session that is newer than the shelf
	})
}

// links leaves out the sessions that have been deleted since.
func (l *Logbook) links() (rows []row) {
	for _, link := range l.answer.Links {
		if status := l.byID[link.Status.ID]; status != nil {
			rows = append(rows, row{status, &link.Hit.Hit, link.Why})
		}
	}
	return rows
}

// mask hides the secrets that have been stored since the answer came.
func (a *answer) mask(mask func(string) string) {
	a.Question, a.Text = mask(a.Question), mask(a.Text)
	for i := range a.Links {
		link := &a.Links[i]
		link.Why = mask(link.Why)
		if whole := link.Snippet.String(); mask(whole) != whole {
			link.Snippet.Before, link.Snippet.Match, link.Snippet.After = "", "", mask(whole)
		}
	}
}

func (a *answer) scroll(pages int) { a.top = max(min(a.top+pages*a.room, a.length-a.room), 0) }

func (a *answer) view(width, height int) pane.Frame {
	const widest = 100
	lines := text.Wrap(a.Text, min(width, widest), theme.Plain)
	basis := text.Wrap(a.Basis(), width, theme.Dim)
	a.room, a.length = max(height-len(basis)-2, 1), len(lines)
	a.scroll(0)
	more := ""
	if a.length > a.room {
		more = text.Hint(fmt.Sprintf("%s/%s", pageUp.Key(), pageDown.Key()), "more")
	}
	frame := pane.Frame{Lines: []string{text.Spread(theme.Bold.Render(a.Question), more, width)}}
	frame.Add(lines[a.top:min(a.top+a.room, a.length)]...)
	frame.Add(basis...)
	frame.Add("")
	return frame
}
