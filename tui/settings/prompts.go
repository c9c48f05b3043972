package settings

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/acp/assist"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/list"
	"battlelab/tui/widget/text"
)

var (
	edit  = keys.Declare("settings.edit_prompt", "Edit the prompt", "enter").Hint("edit")
	reset = keys.Declare("settings.reset_prompt", "Reset the prompt to its default", "r").Hint("reset")
)

// prompts is the tab that lists every instruction that we send.
type prompts struct {
	host      pane.Host
	assistant *assist.Assistant
	rows      []prompt
	list      list.List
}

type prompt struct {
	*assist.Prompt
	// text is fit to show. problem says why the user's own could not be read.
	text, problem string
}

func (p prompt) edited() bool { return p.text != p.Default }

func (p *prompts) Enter() tea.Cmd { return p.after(func() error { return nil }, func() {}) }

// after makes a change and reads the prompts again.
func (p *prompts) after(change func() error, done func()) tea.Cmd {
	work := func() ([]prompt, error) {
		if err := change(); err != nil {
			return nil, err
		}
		return p.read(), nil
	}
	return pane.Fetch(p.host, work, func(rows []prompt) tea.Cmd {
		selected := p.list.Selected()
		p.rows = rows
		p.list.Reset(len(rows))
		p.list.Select(selected)
		done()
		return nil
	})
}

func (p *prompts) read() (rows []prompt) {
	show := p.assistant.Sessions.Redactor.Text
	for _, declared := range assist.Prompts() {
		row := prompt{Prompt: declared, text: declared.Default}
		if own, err := p.assistant.Instructions(declared); err != nil {
			row.text, row.problem = "", show(err.Error())
		} else if own != declared.Default {
			row.text = show(own)
		}
		rows = append(rows, row)
	}
	return rows
}

func (p *prompts) selected() prompt { return p.rows[p.list.Selected()] }

func (p *prompts) Bindings() []keys.Binding {
	if len(p.rows) == 0 {
		return nil
	}
	return append(p.list.Bindings(), p.edit(), reset.Call(p.reset).Unless(keys.When(!p.selected().edited(), "This prompt is the default already")))
}

func (p *prompts) edit() keys.Binding {
	row := p.selected()
	return edit.Call(func() { p.host.Open(newSheet(p, row)) }).Unless(keys.When(row.problem != "", "Mend its file, or reset it"))
}

func (p *prompts) reset() {
	row := p.selected()
	dialog.Ask(p.host, "Reset "+row.Label+"?", "Your text for it is deleted, and the default is sent again.",
		dialog.Answer{Label: "Keep mine"}, dialog.Answer{Label: "Reset it", Do: func() tea.Cmd {
			return p.after(func() error { return p.assistant.SetInstructions(row.Prompt, "") }, func() { p.host.Notify("Reset " + row.Label + ".") })
		}})
}

func (p *prompts) Update(msg tea.Msg) tea.Cmd {
	if was := p.list.Selected(); p.list.Mouse(msg, 0) && p.list.Selected() == was {
		return p.edit().Run(p.host.Notify)
	}
	return nil
}

func (p *prompts) View(width, height int) pane.Frame {
	if len(p.rows) == 0 {
		return pane.Frame{}
	}
	frame := pane.Frame{Lines: p.list.View(width, min(len(p.rows), max(height/2, 1)), p.row)}
	row := p.selected()
	frame.Add(text.Rule(row.Label, "", width, theme.Dim))
	body, fixed := text.Wrap(row.text, width, theme.Plain), ending(row.Prompt, width, (height-len(frame.Lines))*2/3)
	if row.problem != "" {
		body = text.Wrap(theme.Failed+" "+row.problem, width, theme.Bad)
	}
	frame.Add(text.FirstOf(body, height-len(frame.Lines)-len(fixed), width)...)
	frame.Add(fixed...)
	return frame.Sized(height)
}

func (p *prompts) row(i, width int, _ bool) string {
	var cheap, state string
	row := p.rows[i]
	if row.Cheap {
		cheap = theme.Dim.Render("  cheap model")
	}
	if row.problem != "" {
		state = theme.Bad.Render("  " + theme.Failed + " unreadable")
	} else if row.edited() {
		state = theme.Accent.Render("  edited")
	}
	return text.Cut(row.Label+cheap+state, width)
}

// ending draws the part of a prompt that the user cannot change.
func ending(p *assist.Prompt, width, most int) []string {
	return text.FirstOf(append([]string{text.Rule("Always added", "", width, theme.Dim)}, text.Wrap(p.Ending(), width, theme.Dim)...), most, width)
}
