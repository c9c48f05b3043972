// Package ask shows what an agent is waiting for: a permission card or a form.
//
// A card never takes the focus by itself, so nothing that the user was typing can answer it.
package ask

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/store/transcript"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

// Respond is the key that brings the focus to a card.
var Respond = keys.Declare("session.respond", "Answer the agent's request", "ctrl+r", "prefix r").Hint("answer")

// Answers is where a card's answer goes.
type Answers interface {
	Choose(id int, answer transcript.Answer, reason string) error
	Submit(id int, filled transcript.Filled) error
	Decline(id int) error
}

// body is what is inside a card's border.
type body interface {
	pane.Pane
	title() string
	// takesText reports whether typing means something here.
	takesText() bool
}

// Card is one request. It is a [pane.Pane].
type Card struct {
	body
	Request transcript.Request
	// Focused says whether keys come here, and Waiting how many more requests there are.
	Focused bool
	Waiting int

	host     pane.Host
	answered func()
}

// New returns the card for a request in a session that works in dir. It calls answered once the answer is on its way.
func New(host pane.Host, request transcript.Request, dir string, to Answers, answered func()) *Card {
	c := &Card{Request: request, host: host, answered: answered}
	if request.Form != nil {
		c.body = newQuestion(c, to)
	} else {
		c.body = newPermission(c, dir, to)
	}
	return c
}

func (c *Card) finish(err error) {
	if err != nil {
		c.host.Fail(err)
		return
	}
	c.answered()
}

// TakesText reports whether typing means something to the card. If not, it belongs in the composer.
func (c *Card) TakesText() bool { return c.takesText() }

// Update implements [pane.Pane].
func (c *Card) Update(msg tea.Msg) tea.Cmd { return c.body.Update(pane.Shift(msg, text.BoxMargin, 1)) }

// View implements [pane.Pane].
func (c *Card) View(width, height int) pane.Frame {
	title, note, style := c.title(), text.Hint(Respond.Key(), "to answer"), theme.Warn
	if c.Request.From != "" {
		title += " (from " + c.Request.From + ")"
	}
	if c.Focused {
		note, style = "", theme.Accent
	}
	if c.Waiting > 0 {
		note = text.Join(note, text.Count(c.Waiting, "more request")+" waiting")
	}
	return c.body.View(width-2*text.BoxMargin, max(height-2, 1)).Boxed(theme.Bold.Render(title), note, width, style)
}
