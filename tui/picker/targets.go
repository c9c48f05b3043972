package picker

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/editor"
	"battlelab/tui/widget/list"
	"battlelab/tui/widget/text"
)

var (
	chooseTargets = keys.Declare("picker.sessions", "Choose the sessions to send to", "ctrl+t").Hint("sessions")
	markTarget    = keys.Declare("picker.mark", "Mark or unmark a session", "tab").Hint("mark")
)

// Target is a session that can take a message.
type Target struct {
	ID, Title, Project string
	// Badge is styled.
	Badge string
}

// chooser is the dialog in which sessions are marked.
type chooser struct {
	filling *filling
	query   editor.Query
	shown   []Target
	list    list.List
	marked  map[string]bool
	// marking is set by the first mark. Until then, Enter on an unmarked row means that session alone.
	marking bool
}

const targetsAt = 2

func (f *filling) chooseTargets() {
	c := &chooser{filling: f, marked: map[string]bool{}}
	c.query = editor.NewQuery("Search sessions", c.search)
	for _, target := range f.picker.marked {
		c.marked[target.ID] = true
	}
	c.search()
	c.list.Select(slices.IndexFunc(c.shown, func(t Target) bool { return c.marked[t.ID] }))
	f.picker.host.Open(c)
}

func (c *chooser) search() {
	query := strings.ToLower(strings.TrimSpace(c.query.Text()))
	c.shown = slices.DeleteFunc(slices.Clone(c.filling.picker.Targets), func(t Target) bool {
		return query != "" && !strings.Contains(strings.ToLower(t.Title+" "+t.Project), query)
	})
	c.list.Reset(len(c.shown))
}

func (c *chooser) Title() string { return "Send to" }

func (c *chooser) Size() (width, height int) {
	return 76, min(len(c.filling.picker.Targets), 18) + targetsAt
}

func (c *chooser) Bindings() []keys.Binding {
	accept := dialog.Accept.Call(c.accept).Hinted("done")
	if !c.marking && len(c.shown) > 0 && !c.marked[c.selected()] {
		accept = dialog.Accept.Call(func() {
			c.marked = map[string]bool{c.selected(): true}
			c.accept()
		}).Hinted("only this one")
	}
	mark := markTarget.Call(func() {
		c.mark()
		c.list.Select(c.list.Selected() + 1)
	})
	return append(c.list.Bindings(), mark.Unless(keys.When(len(c.shown) == 0, "No session matches")), accept, dialog.Dismiss.Call(c.close))
}

func (c *chooser) selected() string { return c.shown[c.list.Selected()].ID }

func (c *chooser) mark() { c.marking, c.marked[c.selected()] = true, !c.marked[c.selected()] }

func (c *chooser) close() { c.filling.picker.host.Close(c) }

func (c *chooser) accept() {
	c.close()
	c.filling.picker.mark(func(id string) bool { return c.marked[id] })
	c.filling.guard()
}

func (c *chooser) Update(msg tea.Msg) tea.Cmd {
	if _, mouse := msg.(tea.MouseMsg); mouse {
		if c.list.Mouse(msg, targetsAt) {
			c.mark()
		}
		return nil
	}
	return c.query.Update(msg)
}

func (c *chooser) View(width, height int) pane.Frame {
	frame := c.query.Head(width)
	frame.Add(c.list.View(width, height-targetsAt, c.drawRow)...)
	if len(c.shown) == 0 {
		frame.Add(theme.Dim.Render(text.Cut("  No session matches.", width)))
	}
	return frame.Sized(height)
}

func (c *chooser) drawRow(i, width int, _ bool) string {
	p, target, box := c.filling.picker, c.shown[i], theme.Dim.Render("[ ] ")
	if c.marked[target.ID] {
		box = theme.Accent.Render("[x] ")
	}
	right := target.Badge
	if r := c.filling.results[target.ID]; r.progress != unsent {
		right = text.Cut(r.String(), width/2)
	}
	return text.Spread(box+p.line(target.Title)+"  "+theme.Dim.Render(p.line(target.Project)), right, width)
}
