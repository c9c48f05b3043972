package tree

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/transcript"
	"battlelab/tui/badge"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/list"
	"battlelab/tui/widget/text"
)

// agents is the pane that lists a workflow's agents, phase by phase.
type agents struct {
	Source
	workflow string
	// rows comes from tree.
	tree, rows []transcript.Child
	phaseWidth int
	list       list.List
}

// arrange keeps the selection on its agent as others arrive.
func (a *agents) arrange() {
	if slices.Equal(a.tree, a.Status.Tree) {
		return
	}
	var selected string
	if len(a.rows) > 0 {
		selected = a.rows[a.list.Selected()].ID
	}
	a.tree, a.rows = a.Status.Tree, nil
	order := map[string]int{}
	for _, child := range a.tree {
		if child.Parent != a.workflow {
			continue
		}
		if _, seen := order[child.Phase]; !seen {
			order[child.Phase] = len(order)
			a.phaseWidth = max(a.phaseWidth, text.Width(child.Phase))
		}
		a.rows = append(a.rows, child)
	}
	slices.SortStableFunc(a.rows, func(x, y transcript.Child) int { return order[x.Phase] - order[y.Phase] })
	if len(a.rows) != a.list.Len() {
		a.list.Reset(len(a.rows))
	}
	a.list.Select(slices.IndexFunc(a.rows, func(child transcript.Child) bool { return child.ID == selected }))
}

func (a *agents) open() tea.Cmd { return a.Open(a.rows[a.list.Selected()]) }

func (a *agents) Bindings() []keys.Binding {
	a.arrange()
	return append(a.list.Bindings(), dialog.Accept.Do(a.open).Hinted("open").Unless(keys.When(len(a.rows) == 0, "The workflow has no agents")))
}

func (a *agents) Update(msg tea.Msg) tea.Cmd {
	if a.list.Mouse(msg, 0) {
		return a.open()
	}
	return nil
}

func (a *agents) View(width, height int) pane.Frame {
	a.arrange()
	now, last := time.Now(), ""
	return pane.Frame{Lines: a.list.View(width, height, func(i, width int, _ bool) string {
		child, phase := a.rows[i], ""
		if child.Phase != last {
			phase, last = theme.Bold.Render(child.Phase), child.Phase
		}
		if a.phaseWidth > 0 {
			phase = text.Fit(phase, min(a.phaseWidth, width/4)) + "  "
		}
		return text.Spread(phase+badge.ChildMark(child)+" "+badge.ChildLabel(child), text.Join(badge.ChildFacts(child, now)...), width)
	})}
}
