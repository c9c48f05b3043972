package tui

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/tui/keys"
	"battlelab/tui/pane"
)

var backToSessions = keys.Declare("workbench.back", "Go back to the sessions", "esc").Hint("sessions")

// page is a page with its place in the top bar.
type page struct {
	pane.Page
	name   string
	action *keys.Action
}

func (m *model) pageBindings() (bindings []keys.Binding) {
	for _, p := range m.pages {
		bindings = append(bindings, p.action.Do(func() tea.Cmd { return m.show(p.Page, nil) }))
	}
	if m.page != pane.Page(m.desk) {
		bindings = append(bindings,
			backToSessions.Do(func() tea.Cmd { return m.toDesk(nil) }),
			keys.NewSession.Do(func() tea.Cmd { return m.toDesk(m.desk.Launch) }),
			m.desk.NextWaiting(m.toDesk),
		)
	}
	return bindings
}

func (m *model) toDesk(then func() tea.Cmd) tea.Cmd { return m.show(m.desk, then) }

// show switches to a page and then calls then, which may be nil, unless the user would rather keep editing.
func (m *model) show(to pane.Page, then func() tea.Cmd) tea.Cmd {
	return m.leave(func() tea.Cmd {
		m.page = to
		cmd := to.Enter()
		if then != nil {
			cmd = tea.Batch(cmd, then())
		}
		return cmd
	})
}

// leave closes the dialogs from the top down, letting each, and then the page, ask about unsaved changes.
func (m *model) leave(then func() tea.Cmd) tea.Cmd {
	if n := len(m.dialogs); n > 0 {
		dialog := m.dialogs[n-1]
		return pane.Leave(dialog, func() tea.Cmd {
			m.Close(dialog)
			return m.leave(then)
		})
	}
	return pane.Leave(m.page, then)
}
