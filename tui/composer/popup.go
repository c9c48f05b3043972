package composer

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/tui/keys"
	"battlelab/tui/theme"
	"battlelab/tui/widget/list"
	"battlelab/tui/widget/text"
)

var (
	accept   = keys.Declare("completion.accept", "Complete with the selected row", "tab", "enter").Hint("complete")
	previous = keys.Declare("completion.previous", "Select the previous completion", "up")
	next     = keys.Declare("completion.next", "Select the next completion", "down")
	dismiss  = keys.Declare("completion.dismiss", "Close the completion list", "esc").Hint("close")
)

// choice is one row of the popup. It would replace the query with insert.
type choice struct{ insert, label, detail string }

// place is one moment of editing. A popup is open only for as long as nothing moves from its place.
type place struct {
	message         *message
	version, cursor int
}

type popup struct {
	place place
	// query is the text before the cursor that is being completed, with its / or @.
	query   string
	choices []choice
	list    list.List
	// dismissed is the query at which Esc was pressed; typing on from it does not reopen the popup.
	dismissed string
}

func (c *Composer) place() place { return place{c.message, c.message.Version(), c.message.Cursor()} }

func (c *Composer) popupOpen() bool { return len(c.popup.choices) > 0 && c.popup.place == c.place() }

// complete opens or closes the popup for what was just typed.
func (c *Composer) complete() tea.Cmd {
	query := c.query()
	if dismissed := c.popup.dismissed; dismissed != "" && dismissed != query && strings.HasPrefix(query, dismissed) {
		return nil
	}
	c.popup = popup{place: c.place(), query: query}
	var load tea.Cmd
	switch {
	case strings.HasPrefix(query, "@"):
		load = c.options.Files.refresh(c.options.Dir, c.filesLoaded)
		c.popup.choices = c.options.Files.choices(c.options.Dir, query[1:])
	case query != "" && c.options.Commands != nil:
		c.popup.choices = commandChoices(c.options.Commands(), query[1:])
	}
	c.popup.list.Reset(len(c.popup.choices))
	return load
}

// filesLoaded shows the new files, unless the user is already choosing among the old.
func (c *Composer) filesLoaded() tea.Cmd {
	if c.popup.place != c.place() || c.popup.list.Selected() > 0 {
		return nil
	}
	return c.complete()
}

func (c *Composer) query() string {
	const longest = 256
	before := c.message.beforeCursor()
	recent := before[max(len(before)-longest, 0):]
	last := recent[strings.LastIndexAny(recent, " \t\n")+1:]
	switch {
	case strings.HasPrefix(last, "@"):
		return last
	case len(recent) == c.message.Cursor() && strings.HasPrefix(recent, "/") && !strings.Contains(recent, "\n"):
		return recent
	}
	return ""
}

// withPopup puts the popup's keys before or after the one that sends, whichever should get Enter.
func (c *Composer) withPopup(sending keys.Binding) []keys.Binding {
	if !c.popupOpen() {
		return []keys.Binding{sending}
	}
	p := &c.popup
	by := func(n int) func() {
		return func() { p.list.Select((p.list.Selected() + n + p.list.Len()) % p.list.Len()) }
	}
	bindings := []keys.Binding{
		accept.Call(c.accept), previous.Call(by(-1)), next.Call(by(1)),
		dismiss.Call(func() { *p = popup{dismissed: p.query} }),
	}
	if strings.TrimSpace(p.query) == strings.TrimSpace(p.choices[p.list.Selected()].insert) {
		return append([]keys.Binding{sending}, bindings...)
	}
	return append(bindings, sending.Hinted(""))
}

func (c *Composer) accept() {
	p, cursor := &c.popup, c.message.Cursor()
	c.report(c.message.Replace(cursor-len(p.query), cursor, p.choices[p.list.Selected()].insert))
}

// Popup draws the completion list, to go just above the prompt line. It is nil while the list is closed.
func (c *Composer) Popup(width, most int) []string {
	if !c.popupOpen() || most <= 0 {
		return nil
	}
	choices, column := c.popup.choices, 0
	for _, row := range choices {
		column = max(column, text.Width(row.label))
	}
	return c.popup.list.View(width, most, func(i, width int, selected bool) string {
		label := choices[i].label
		if selected {
			label = theme.Accent.Render(label)
		}
		if choices[i].detail == "" {
			return label
		}
		return text.Fit(label, min(column, width/2)) + "  " + theme.Dim.Render(choices[i].detail)
	})
}
