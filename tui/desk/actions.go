package desk

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/tui/agent"
	"battlelab/tui/keys"
	"battlelab/tui/rail"
	"battlelab/tui/tab"
)

var (
	nextPane  = keys.Declare("desk.next_pane", "Move between composer, conversation and rail", "tab").Hint("next pane")
	focusRail = keys.Declare("desk.rail", "Go to the rail", "prefix l")
	closeTab  = keys.Declare("desk.close_tab", "Close the tab; the session stays", "prefix w").Slash("close")
	zoom      = keys.Declare("desk.zoom", "Terminal at full width, or not", "prefix z").Hint("zoom")
)

// NeedsYou reports whether a session waits for the user, and not only one below it.
func NeedsYou(t *tab.Tab) bool { return t.Status.AsksItself }

// Bindings implements [pane.Pane].
func (d *Desk) Bindings() []keys.Binding {
	var bindings []keys.Binding
	if d.railFocused() {
		bindings = d.rail.Bindings()
	} else if d.sideFocused() {
		bindings = d.sideKeys()
	}
	newSession := keys.NewSession.Do(d.Launch)
	waiting := d.NextWaiting(func(then func() tea.Cmd) tea.Cmd { return then() })
	if d.current == nil {
		return slices.Concat(bindings, []keys.Binding{newSession, waiting}, d.templateBindings(), d.crewBindings(), d.arrivalBindings())
	}
	only := keys.When(len(d.open) < 2, "No other tab is open")
	bindings = slices.Concat(bindings, d.current.Bindings(), d.templateBindings())
	if d.current.Status.Screen != nil {
		bindings = append(bindings, zoom.Call(func() { d.zoomed = !d.zoomed }))
	}
	return slices.Concat(bindings, d.filingBindings(d.rail.Row(d.currentID())), d.assistBindings(), agent.Commands(d.current, d.supervised), d.crewBindings(), d.sideBindings(), d.arrivalBindings(), []keys.Binding{
		nextPane.Call(d.focusNext), newSession, waiting, d.treeBinding(),
		focusRail.Call(func() { d.current.SetFocus(tab.Elsewhere) }),
		keys.NextTab.Do(func() tea.Cmd { return d.switchTab(1) }).Unless(only),
		keys.PreviousTab.Do(func() tea.Cmd { return d.switchTab(-1) }).Unless(only),
		closeTab.Do(func() tea.Cmd { return d.closeTab(d.currentID()) }),
	})
}

// crewBindings are on offer with or without a session on screen.
func (d *Desk) crewBindings() []keys.Binding {
	return slices.Concat(d.delegateBindings(), d.workflowBindings(), d.battleBindings(), d.worktreeBindings())
}

// focusNext never stops at a request: Tab and Enter are too easily typed.
func (d *Desk) focusNext() {
	if d.sideFocused() {
		d.side.over = false
	}
	next := map[tab.Focus]tab.Focus{tab.Composer: tab.Conversation, tab.Conversation: tab.Elsewhere}
	d.current.SetFocus(next[d.current.Focus()])
}

// NextWaiting goes to the next session that needs the user. arrive brings this page on screen.
func (d *Desk) NextWaiting(arrive func(then func() tea.Cmd) tea.Cmd) keys.Binding {
	return tab.NextWaiting.Do(func() tea.Cmd { return arrive(d.showNextWaiting) }).
		Unless(keys.When(d.Count(NeedsYou) == 0, "No session needs you"))
}

func (d *Desk) switchTab(by int) tea.Cmd {
	return d.Open(d.open[(slices.Index(d.open, d.currentID())+by+len(d.open))%len(d.open)])
}

func (d *Desk) showNextWaiting() tea.Cmd {
	rows := d.Rows()
	from := slices.IndexFunc(rows, func(row *rail.Row) bool { return d.current != nil && d.tabs[row.ID] == d.current }) + 1
	for _, row := range slices.Concat(rows[from:], rows[:from]) {
		if t := d.tabs[row.ID]; t != nil && NeedsYou(t) {
			return d.Open(row.ID)
		}
	}
	return nil
}
