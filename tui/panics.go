package tui

import (
	"fmt"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/fault"
	"battlelab/tui/pane"
)

// confine keeps a panic to the pane that work is for, which may be nil.
func (m *model) confine(blamed pane.Pane, work func()) {
	if p := fault.Catch(work); p != nil {
		m.blame(blamed, p)
	}
}

// blame logs and shows a panic, and closes the pane.
func (m *model) blame(blamed pane.Pane, p *fault.Panic) {
	m.input.held = nil // those keys were meant for a pane that is gone
	err := m.sessions.Panicked(p)
	if m.dismiss(blamed) {
		err = fmt.Errorf("the pane was closed, and the sessions go on: %w", err)
	}
	m.Fail(err)
}

func (m *model) dismiss(blamed pane.Pane) bool {
	switch dialog, isDialog := blamed.(pane.Dialog); {
	case blamed == nil:
		return false
	case blamed == pane.Pane(m.desk):
		return m.desk.Abandon()
	case blamed == pane.Pane(m.page):
		m.page = m.desk
	case isDialog:
		m.Close(dialog)
	}
	return true
}

// confined turns a command's panic into a message. Bubble Tea would end the program.
func confined(cmd tea.Cmd) tea.Cmd {
	if cmd == nil {
		return nil
	}
	return func() (msg tea.Msg) {
		if p := fault.Catch(func() { msg = cmd() }); p != nil {
			return p
		}
		if batch, ok := msg.(tea.BatchMsg); ok {
			for i := range batch {
				batch[i] = confined(batch[i])
			}
		}
		return msg
	}
}
