package settings

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/session"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/list"
	"battlelab/tui/widget/text"
)

var (
	create    = keys.Declare("settings.new", "New loadout or kit", "n").Hint("new")
	change    = keys.Declare("settings.edit", "Edit the loadout or kit", "enter").Hint("edit")
	duplicate = keys.Declare("settings.duplicate", "Duplicate the loadout or kit", "c").Hint("duplicate")
	remove    = keys.Declare("settings.delete", "Delete the loadout or kit", "d", "delete").Hint("delete")
	reread    = keys.Declare("settings.reread", "Read the loadouts and kits again", "r").Hint("read again")
)

// kind is what a roster lists.
type kind interface {
	// about gives the word for one, and says what one is.
	about() (noun, purpose string)
	names() (names []string, mistake error)
	// describe gives a few words for a row, and the text below the list. Both are raw.
	describe(name string) (note, detail string)
	// edit opens a sheet that starts from one of the names, or from nothing. A copy is saved under a new name.
	edit(from string, isCopy bool) tea.Cmd
	remove(name string)
}

// roster is the tab that lists loadouts, or kits.
type roster struct {
	stock
	host     pane.Host
	sessions *session.Manager
	kind     kind
	rows     []rosterRow
	mistake  string
	list     list.List
	listAt   int
}

// rosterRow is fit to show, but for its name.
type rosterRow struct{ name, label, note, detail string }

func (r *roster) show(raw string) string { return r.sessions.Redactor.Text(raw) }

func (r *roster) line(raw string) string { return text.OneLine(r.show(raw)) }

func (r *roster) Enter() tea.Cmd { return r.read(r.selected().name, nil) }

// read reads the files again, selects a name if it is there, and calls then, which may be nil.
func (r *roster) read(name string, then func() tea.Cmd) tea.Cmd {
	return pane.Fetch(r.host, func() (stock, error) { return readStock(r.sessions), nil }, func(s stock) tea.Cmd {
		r.stock, r.rows, r.mistake = s, nil, ""
		names, mistake := r.kind.names()
		if mistake != nil {
			r.mistake = r.show(mistake.Error())
		}
		for _, name := range names {
			note, detail := r.kind.describe(name)
			r.rows = append(r.rows, rosterRow{name, r.line(name), r.line(note), r.show(detail)})
		}
		at := slices.Index(names, name)
		if at < 0 {
			at = r.list.Selected()
		}
		r.list.Reset(len(names))
		r.list.Select(at)
		if then == nil {
			return nil
		}
		return then()
	})
}

func (r *roster) selected() rosterRow {
	if len(r.rows) == 0 {
		return rosterRow{}
	}
	return r.rows[r.list.Selected()]
}

// afresh acts on the selected row as the files have it now.
func (r *roster) afresh(act func(name string) tea.Cmd) func() tea.Cmd {
	return func() tea.Cmd {
		was := r.selected()
		return r.read(was.name, func() tea.Cmd {
			if r.selected().name != was.name {
				r.host.Notify(was.label + " is gone, or its file has a mistake.")
				return nil
			}
			return act(was.name)
		})
	}
}

func (r *roster) open(isCopy bool) func() tea.Cmd {
	return r.afresh(func(name string) tea.Cmd { return r.kind.edit(name, isCopy) })
}

func (r *roster) Bindings() []keys.Binding {
	bindings := []keys.Binding{create.Do(func() tea.Cmd { return r.read(r.selected().name, func() tea.Cmd { return r.kind.edit("", true) }) })}
	if len(r.rows) > 0 {
		bindings = append(bindings, change.Do(r.open(false)), duplicate.Do(r.open(true)), remove.Do(r.afresh(func(name string) tea.Cmd {
			r.kind.remove(name)
			return nil
		})))
	}
	return slices.Concat(bindings, r.list.Bindings(), []keys.Binding{reread.Do(r.Enter)})
}

// deleting is the answer that deletes a row.
func (r *roster) deleting(name string, work func() error) func() tea.Cmd {
	return func() tea.Cmd {
		return r.host.Hold(pane.Async(func() (string, error) { return name, work() }, func(name string, err error) tea.Cmd {
			if err != nil {
				r.host.Fail(err)
			} else {
				r.host.Notify("Deleted " + r.line(name) + ".")
			}
			return r.Enter()
		}))
	}
}

func (r *roster) Update(msg tea.Msg) tea.Cmd {
	if was := r.list.Selected(); r.list.Mouse(msg, r.listAt) && r.list.Selected() == was {
		return r.open(false)()
	}
	return nil
}

func (r *roster) View(width, height int) pane.Frame {
	noun, purpose := r.kind.about()
	frame := pane.Frame{Lines: []string{theme.Dim.Render(text.Cut(purpose, width)), ""}}
	if r.mistake != "" {
		frame.Add(text.FirstOf(text.Wrap(theme.Failed+" "+r.mistake, width, theme.Bad), height/3, width)...)
		frame.Add(text.Cut("Mend the file, then press "+reread.Key()+".", width), "")
	} else if len(r.rows) == 0 {
		frame.Add(text.Cut("No "+noun+"s yet. Press "+create.Key()+" to make one.", width))
	}
	if r.listAt = len(frame.Lines); len(r.rows) > 0 {
		frame.Add(r.list.View(width, min(len(r.rows), max((height-r.listAt)/2, 1)), func(i, _ int, _ bool) string {
			return r.rows[i].label + "  " + theme.Dim.Render(r.rows[i].note)
		})...)
		frame.Add(text.Rule(text.Cut(r.selected().label, width/2), "", width, theme.Dim))
		frame.Add(text.FirstOf(text.Wrap(r.selected().detail, width, theme.Plain), height-len(frame.Lines), width)...)
	}
	return frame.Sized(height)
}
