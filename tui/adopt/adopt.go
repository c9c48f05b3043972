// Package adopt is the dialog that imports conversations begun outside battlelab.
package adopt

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/session"
	"battlelab/redact"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/editor"
	"battlelab/tui/widget/list"
	"battlelab/tui/widget/text"
)

var (
	take    = keys.Declare("adopt.import", "Import the marked conversations, or else the selected one", "enter").Hint("import")
	mark    = keys.Declare("adopt.mark", "Mark or unmark the selected conversation", "tab").Hint("mark")
	markAll = keys.Declare("adopt.mark_all", "Mark or unmark all that are listed", "ctrl+a").Hint("mark all")
)

const (
	listY    = 2
	mostRows = 16
	boxWidth = 6
)

// Options says whose conversations to offer, and who gets the sessions.
type Options struct {
	Sessions *session.Manager
	// Dir is a directory of the project.
	Dir      string
	Imported func([]*session.Session) tea.Cmd
}

type chooser struct {
	Options
	host  pane.Host
	ctx   context.Context
	stop  context.CancelFunc
	query editor.Query
	list  list.List

	all, shown []*row
	marked     int
	// busy says what is being waited for, and problem what went wrong last.
	busy    string
	problem error
}

type row struct {
	session.Foreign
	harness, folded string
	marked          bool
}

// Open shows the dialog, and fills it once the harnesses have been looked at.
func Open(host pane.Host, options Options) tea.Cmd {
	c := &chooser{
		Options: options, host: host, busy: "Looking for conversations" + theme.Ellipsis,
	}
	c.query = editor.NewQuery("Type to search", c.search)
	c.ctx, c.stop = context.WithCancel(context.Background())
	host.Open(c)
	return pane.Async(func() ([]session.Foreign, error) { return c.Sessions.Foreign(c.ctx, c.Dir) }, c.listed)
}

func (c *chooser) listed(found []session.Foreign, err error) tea.Cmd {
	for _, one := range found {
		h, _ := c.Sessions.Catalog.Find(one.Harness) // the list is of the catalog's harnesses
		c.all = append(c.all, &row{Foreign: one, harness: h.Mark, folded: strings.ToLower(one.Title + " " + h.Name + " " + h.ID)})
	}
	c.busy, c.problem = "", err
	c.search()
	return nil
}

func (c *chooser) search() {
	words := strings.Fields(strings.ToLower(c.query.Text()))
	c.shown = slices.DeleteFunc(slices.Clone(c.all), func(r *row) bool {
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(r.folded, word) })
	})
	c.list.Reset(len(c.shown))
}

func (c *chooser) Title() string { return "Import conversations" }

func (c *chooser) Size() (width, height int) { return 90, listY + mostRows + 4 }

func (c *chooser) Bindings() []keys.Binding {
	none := keys.When(len(c.shown) == 0, "No conversation is listed")
	nothing := keys.When(len(c.shown)+c.marked == 0, "No conversation is listed")
	if c.busy != "" {
		none = keys.When(true, c.busy)
		nothing = none
	}
	return append(c.list.Bindings(),
		take.Do(c.take).Unless(nothing),
		mark.Call(func() {
			c.toggle()
			c.list.Select(c.list.Selected() + 1)
		}).Unless(none),
		markAll.Call(c.toggleAll).Unless(none),
		dialog.Dismiss.Call(c.close),
	)
}

func (c *chooser) close() {
	c.stop()
	c.host.Close(c)
}

func (c *chooser) setMark(r *row, marked bool) {
	if r.marked {
		c.marked--
	}
	if r.marked = marked; marked {
		c.marked++
	}
}

func (c *chooser) toggle() {
	r := c.shown[c.list.Selected()]
	c.setMark(r, !r.marked)
}

func (c *chooser) toggleAll() {
	some := slices.ContainsFunc(c.shown, func(r *row) bool { return !r.marked })
	for _, r := range c.shown {
		c.setMark(r, some)
	}
}

// outcome is what came of an import. Closing the dialog ends it after the conversation in hand.
type outcome struct {
	sessions []*session.Session
	done     map[*row]bool
}

func (c *chooser) take() tea.Cmd {
	chosen := slices.DeleteFunc(slices.Clone(c.all), func(r *row) bool { return !r.marked })
	if len(chosen) == 0 {
		chosen = append(chosen, c.shown[c.list.Selected()])
	}
	c.busy, c.problem = "Importing "+text.Count(len(chosen), "conversation")+theme.Ellipsis, nil
	return pane.Async(func() (outcome, error) {
		result := outcome{done: map[*row]bool{}}
		var failures []error
		for _, r := range chosen {
			if c.ctx.Err() != nil {
				break
			}
			s, err := c.Sessions.Import(c.ctx, r.Foreign)
			if failures = append(failures, err); err == nil {
				result.sessions, result.done[r] = append(result.sessions, s), true
			}
		}
		return result, errors.Join(failures...)
	}, c.taken)
}

// taken leaves the dialog open on those that failed.
func (c *chooser) taken(result outcome, err error) tea.Cmd {
	for r := range result.done {
		c.setMark(r, false)
	}
	c.all = slices.DeleteFunc(c.all, func(r *row) bool { return result.done[r] })
	c.busy, c.problem = "", err
	c.search()
	if err == nil && c.ctx.Err() == nil {
		c.close()
	}
	if len(result.sessions) == 0 {
		return nil
	}
	return c.Imported(result.sessions)
}

func (c *chooser) Update(msg tea.Msg) tea.Cmd {
	if mouse, ok := msg.(tea.MouseMsg); ok {
		if c.list.Mouse(msg, listY) && mouse.Mouse().X < boxWidth && c.busy == "" {
			c.toggle()
		}
		return nil
	}
	return c.query.Update(msg)
}

func (c *chooser) View(width, height int) pane.Frame {
	frame := c.query.Head(width)
	foot := c.foot(width)
	rows := max(min(len(c.all), height-listY-1-len(foot)), 1)
	switch {
	case len(c.shown) > 0:
		frame.Add(c.list.View(width, rows, c.row)...)
	case len(c.all) > 0:
		frame.Add(theme.Dim.Render("No conversation matches."))
	case c.busy == "":
		frame.Add(text.Cut(theme.Dim.Render("This project has no conversation from outside battlelab. ")+text.Hint(dialog.Dismiss.Key(), "closes"), width))
	}
	frame = frame.Sized(listY + rows + 1)
	frame.Add(foot...)
	return frame.Sized(min(len(frame.Lines), height))
}

func (c *chooser) foot(width int) []string {
	switch {
	case c.busy != "":
		return []string{theme.Dim.Render(c.busy)}
	case c.problem != nil:
		lines := text.Wrap(theme.Failed+" "+redact.Clean(c.problem.Error()), width, theme.Bad)
		return lines[:min(len(lines), 3)]
	case len(c.all) == 0:
		return nil
	}
	count := fmt.Sprintf("%d of %d marked", c.marked, len(c.all))
	return []string{text.Cut(theme.Dim.Render(count+theme.Dot+"Importing starts no turn."), width)}
}

func (c *chooser) row(i, width int, _ bool) string {
	r := c.shown[i]
	box, when := theme.Dim.Render("[ ]"), ""
	if r.marked {
		box = theme.Accent.Render("[" + theme.Done + "]")
	}
	if !r.Updated.IsZero() {
		when = theme.Dim.Render(r.Updated.Local().Format("Jan _2 2006 15:04"))
	}
	return text.Spread(box+" "+theme.Dim.Render(r.harness)+" "+r.Title, when, width)
}
