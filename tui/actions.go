package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/tui/desk"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
)

var suspend = keys.Declare("workbench.suspend", "Suspend to the shell", "ctrl+z")

// front is the pane that gets the keys.
func (m *model) front() pane.Pane {
	if n := len(m.dialogs); n > 0 {
		return m.dialogs[n-1]
	}
	return m.page
}

// bindings is what a key can do now.
func (m *model) bindings() []keys.Binding {
	if n := len(m.dialogs); n > 0 {
		return append(m.dialogs[n-1].Bindings(), m.menu())
	}
	return m.actions()
}

// actions is what can be done behind any dialog.
func (m *model) actions() []keys.Binding {
	return append(slices.Concat(m.inboxBindings(), m.page.Bindings(), m.pageBindings()),
		keys.Palette.Call(m.palette), m.menu(), keys.Help.Call(m.help), m.quit(),
		suspend.Do(func() tea.Cmd { return tea.Suspend }),
	)
}

// inboxBindings comes first, so that its hint always fits. With no session waiting, the key for those leads here too.
func (m *model) inboxBindings() []keys.Binding {
	bindings := m.inbox.Bindings()
	if bindings != nil && m.desk.Count(desk.NeedsYou) == 0 {
		bindings = append(bindings, m.desk.NextWaiting(m.toDesk).Action.Do(m.inbox.Open).Hinted(""))
	}
	return bindings
}

func (m *model) quit() keys.Binding {
	return keys.Quit.Do(func() tea.Cmd { return m.leave(m.desk.Quit) })
}

func (m *model) menu() keys.Binding {
	return keys.Menu.Call(func() { dialog.Menu(m, m.inMenu(), nil) }).Hinted("menu")
}

// inMenu lists what a menu opened now would offer. Over a dialog that runs a program, that is the dialog's own actions.
func (m *model) inMenu() func() []keys.Binding {
	front := m.front()
	if _, runs := front.(pane.Program); runs && len(m.dialogs) > 0 {
		return func() []keys.Binding { return append(front.Bindings(), m.quit()) }
	}
	return m.actions
}

func (m *model) palette() {
	var items []dialog.Item
	actions := m.actions()
	slices.SortStableFunc(actions, func(a, b keys.Binding) int { return rank(a) - rank(b) })
	for _, binding := range actions {
		if binding.Action == keys.Palette || slices.ContainsFunc(items, func(item dialog.Item) bool { return item.Label == binding.Label }) {
			continue
		}
		items = append(items, dialog.Item{
			Label: binding.Label, Right: theme.Dim.Render(binding.Key()), Disabled: binding.Disabled(),
			Do: func() tea.Cmd { return m.runAgain(binding.Action) },
		})
	}
	for _, row := range m.desk.Rows() {
		items = append(items, dialog.Item{
			Label: row.Title, Note: row.ProjectName(), Right: row.Badge.String(),
			Do: func() tea.Cmd { return m.toDesk(func() tea.Cmd { return m.desk.Open(row.ID) }) },
		})
	}
	dialog.Pick(m, "Commands and sessions", items, 0)
}

// rank puts first what is in the menu, which is what people look for, and last what cannot run now.
func rank(binding keys.Binding) int {
	switch {
	case binding.Disabled() != "":
		return 2
	case binding.MenuKey() == "":
		return 1
	}
	return 0
}

// runAgain runs an action as it is bound now. The session may have moved on while a dialog offered it.
func (m *model) runAgain(action *keys.Action) tea.Cmd {
	for _, binding := range m.actions() {
		if binding.Action == action {
			return binding.Run(m.Notify)
		}
	}
	m.Notify("That is no longer on offer.")
	return nil
}

func (m *model) help() {
	var items []dialog.Item
	for _, action := range keys.All() {
		shown := make([]string, min(len(action.Keys()), 2))
		for i := range shown {
			shown[i] = keys.Show(action.Keys()[i])
		}
		items = append(items, dialog.Item{Label: action.Label, Note: action.Scope(), Right: theme.Accent.Render(strings.Join(shown, ", "))})
	}
	dialog.Pick(m, "Keys", items, 0)
}
