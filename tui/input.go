package tui

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/fault"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/widget/dialog"
)

// escapeWait is how long Esc is doubted. Over a slow link it may be the first byte of a
// mouse report whose rest comes late, and that must not cancel a turn.
const escapeWait = 80 * time.Millisecond

// input is what has been typed but not yet acted on.
type input struct {
	holds   int
	held    []tea.Msg
	escape  *tea.KeyPressMsg
	glanced time.Time
}

// Hold implements [pane.Host].
func (m *model) Hold(cmd tea.Cmd) tea.Cmd {
	m.input.holds++
	return func() tea.Msg {
		var done pane.Then
		if p := fault.Catch(func() { done = cmd().(pane.Then) }); p != nil {
			done = func() tea.Cmd { return pane.Report(p) }
		}
		return pane.Then(func() tea.Cmd {
			m.input.holds--
			cmds, held := []tea.Cmd{done()}, m.input.held
			m.input.held = nil
			for _, msg := range held {
				cmds = append(cmds, m.receive(msg))
			}
			return tea.Batch(cmds...)
		})
	}
}

func (m *model) receive(msg tea.Msg) tea.Cmd {
	pressed, _ := msg.(tea.KeyPressMsg)
	switch {
	case m.input.holds > 0:
		m.input.held = append(m.input.held, msg)
		return nil
	case m.input.escape != nil && pressed.Text == "[":
		m.input.escape = nil
	case m.input.escape != nil:
		return tea.Batch(m.believeEscape(), m.receive(msg))
	case pressed.String() == "esc" && len(m.dialogs) == 0 && m.page == pane.Page(m.desk) && !m.desk.TakesAllKeys():
		m.input.escape = &pressed
		return tea.Tick(escapeWait, func(time.Time) tea.Msg {
			return pane.Then(func() tea.Cmd {
				if m.input.escape != &pressed {
					return nil
				}
				return m.believeEscape()
			})
		})
	}
	return m.route(msg)
}

func (m *model) believeEscape() tea.Cmd {
	pressed := *m.input.escape
	m.input.escape = nil
	return m.route(pressed)
}

func (m *model) route(msg tea.Msg) (cmd tea.Cmd) {
	m.confine(m.front(), func() { cmd = m.deliver(msg) })
	return cmd
}

func (m *model) deliver(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.MouseMsg:
		if pane.Clicked(msg) {
			m.notice = ""
		}
		return m.zones.Route(msg)
	case tea.KeyPressMsg:
		m.notice = ""
		m.glanceAtSecrets()
		if front := m.front(); pane.TakesAllKeys(front) {
			return m.pass(front, msg)
		}
		if binding, bound := keys.Find(m.bindings(), msg); bound {
			return binding.Run(m.Notify)
		}
	}
	return m.front().Update(msg)
}

// pass gives a program any key but the prefix, and that too when it is pressed twice.
func (m *model) pass(program pane.Pane, pressed tea.KeyPressMsg) tea.Cmd {
	if !keys.Menu.Matches(pressed) {
		return program.Update(pressed)
	}
	dialog.Menu(m, m.inMenu(), func() {
		if pane.TakesAllKeys(program) {
			program.Update(pressed)
		}
	})
	return nil
}

// glanceAtSecrets picks up another process's changes while the user is here, with no timer running while they are not.
func (m *model) glanceAtSecrets() {
	if time.Since(m.input.glanced) > time.Second {
		m.input.glanced = time.Now()
		m.sessions.RefreshSecretsSoon()
	}
}
