package dialog

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

type menu struct {
	host              pane.Host
	all               func() []keys.Binding
	again             func()
	rows, columnWidth int
}

// Menu opens the prefix menu over those bindings that have a key in it. The prefix closes it, and calls again unless that is nil.
func Menu(host pane.Host, bindings func() []keys.Binding, again func()) {
	host.Open(&menu{host: host, all: bindings, again: again})
}

// offered is asked anew each time, since sessions move on while the menu is open.
func (m *menu) offered() (bindings []keys.Binding) {
	for _, binding := range m.all() {
		if binding.MenuKey() != "" && !slices.ContainsFunc(bindings, func(b keys.Binding) bool { return b.Action == binding.Action }) {
			bindings = append(bindings, binding)
		}
	}
	return bindings
}

func (m *menu) Title() string { return "Menu" }

func (m *menu) Size() (width, height int) { return 72, 20 }

func (m *menu) Bindings() []keys.Binding {
	leave := func() { m.host.Close(m) }
	twice := keys.Menu.Call(leave).Hinted("")
	if m.again != nil {
		twice = keys.Menu.Call(func() { leave(); m.again() }).Hinted("again sends it to the program")
	}
	return []keys.Binding{Dismiss.Call(leave), twice}
}

func (m *menu) Update(msg tea.Msg) tea.Cmd {
	bindings, chosen := m.offered(), -1
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		chosen = slices.IndexFunc(bindings, func(b keys.Binding) bool { return b.Matches(keys.InMenu(msg)) })
		if chosen < 0 {
			m.host.Close(m)
			m.host.Notify("The menu has no " + msg.String())
		}
	case tea.MouseClickMsg:
		chosen = msg.X/m.columnWidth*m.rows + msg.Y
	}
	if chosen < 0 || chosen >= len(bindings) {
		return nil
	}
	m.host.Close(m)
	return bindings[chosen].Run(m.host.Notify)
}

func (m *menu) View(width, height int) pane.Frame {
	bindings := m.offered()
	m.rows, m.columnWidth = (len(bindings)+1)/2, max(width/2, 1)
	lines := make([]string, m.rows)
	for i, binding := range bindings {
		key, label := theme.Accent+theme.Bold, theme.Plain
		if binding.Disabled() != "" {
			key, label = theme.Dim, theme.Dim
		}
		lines[i%m.rows] += text.Fit(key.Render(binding.MenuKey())+"  "+label.Render(binding.Label), m.columnWidth-1) + " "
	}
	return pane.Frame{Lines: lines[:min(len(lines), height)]}
}
