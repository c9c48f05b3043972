package dialog

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/pager"
	"battlelab/tui/widget/text"
)

var (
	readOn   = keys.Declare("dialog.read_on", "Scroll a long message down", "pgdown", "down")
	readBack = keys.Declare("dialog.read_back", "Scroll a long message up", "pgup", "up")
)

type message struct {
	host        pane.Host
	title, body string
	pager       pager.Pager
}

// Tell shows plain text of any length until the user closes it.
func Tell(host pane.Host, title, body string) {
	host.Open(&message{host: host, title: title, body: body})
}

func (m *message) Title() string { return m.title }

func (m *message) Size() (width, height int) { return 72, 18 }

func (m *message) Bindings() []keys.Binding {
	leave := func() { m.host.Close(m) }
	return []keys.Binding{Dismiss.Call(leave), Accept.Call(leave).Hinted(""), readOn.Call(m.pager.Down), readBack.Call(m.pager.Up)}
}

func (m *message) Update(msg tea.Msg) tea.Cmd {
	if wheel, ok := msg.(tea.MouseWheelMsg); ok {
		m.pager.Wheel(wheel)
	}
	return nil
}

func (m *message) View(width, height int) pane.Frame {
	return m.pager.View(width, height, readOn.Key(), func() []string { return text.Wrap(m.body, width, theme.Plain) })
}
