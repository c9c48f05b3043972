package missions

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/crew/mission"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/text"
)

// Not Enter, so that no key pressed twice accepts a command.
var agree = keys.Declare("missions.agree", "Accept the check command", "y").Hint("accept")

// acceptance shows one command, and takes a yes only once every page of it has been on screen.
type acceptance struct {
	page    *Page
	mission mission.Mission
	index   int
	then    func(mission.Mission) tea.Cmd

	width, top, rows int
	// drawn is how many lines have been shown, of so many.
	drawn, lines int
}

// acceptAll puts each command that waits to the user, and calls then once none is left.
func (p *Page) acceptAll(m mission.Mission, then func(mission.Mission) tea.Cmd) tea.Cmd {
	i := m.ToAccept()
	if i < 0 {
		return then(m)
	}
	p.host.Open(&acceptance{page: p, mission: m, index: i, then: then})
	return nil
}

func (a *acceptance) Title() string {
	return fmt.Sprintf("Accept the command of objective %d?", a.index+1)
}

func (a *acceptance) Size() (width, height int) { return 90, 30 }

func (a *acceptance) Bindings() []keys.Binding {
	return []keys.Binding{
		agree.Do(a.accept).Unless(keys.When(a.lines == 0 || a.drawn < a.lines, "Read it to the end first, with "+scrollDown.Key())),
		dialog.Closing(a.page.host, a),
		scrollUp.Call(func() { a.top -= a.rows }),
		scrollDown.Call(func() { a.top = min(a.top+a.rows, a.drawn) }),
	}
}

func (a *acceptance) accept() tea.Cmd {
	p, seen := a.page, a.mission
	p.host.Close(a)
	return pane.Fetch(p.host, func() (mission.Mission, error) {
		m, err := p.Missions.Accept(seen.ID, a.index, seen.Objectives[a.index])
		if err == nil && m.Revision != seen.Revision+1 {
			err = mission.ErrChanged
		}
		return m, err
	}, func(m mission.Mission) tea.Cmd { return tea.Batch(p.changed(m), p.acceptAll(m, a.then)) })
}

func (a *acceptance) Update(tea.Msg) tea.Cmd { return nil }

func (a *acceptance) View(width, height int) pane.Frame {
	o := a.mission.Objectives[a.index]
	lines := slices.Concat(
		text.Wrap(o.Text, width, theme.Plain), []string{""},
		text.Break("$ "+o.Command, width, theme.Bold), []string{""},
		text.Wrap("It runs in "+a.page.place(a.mission.Dir)+" each time the agent halts, as you, with no sandbox and no further question.", width, theme.Dim),
	)
	if width != a.width {
		a.width, a.top, a.drawn = width, 0, 0
	}
	a.lines, a.rows = len(lines), max(height-1, 1)
	a.top = max(min(a.top, a.lines-a.rows), 0)
	end := min(a.top+a.rows, a.lines)
	a.drawn = max(a.drawn, end)
	frame := pane.Frame{Lines: lines[a.top:end]}
	if a.lines > a.rows {
		frame.Add(text.Cut(theme.Warn.Render(fmt.Sprintf("lines %d-%d of %d", a.top+1, end, a.lines))+"  "+text.Hint(scrollDown.Key(), "scrolls"), width))
	}
	return frame
}
