package rail

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/tui/keys"
	"battlelab/tui/widget/list"
)

var (
	up       = keys.Declare("rail.up", "Select the session above", "up")
	down     = keys.Declare("rail.down", "Select the session below", "down")
	pageUp   = keys.Declare("rail.page_up", "Select a page further up", "pgup")
	pageDown = keys.Declare("rail.page_down", "Select a page further down", "pgdown")
	first    = keys.Declare("rail.first", "Select the first session", "home")
	last     = keys.Declare("rail.last", "Select the last session", "end")
	open     = keys.Declare("rail.open", "Open the selected session, child, pass or fold", "enter").Hint("open")
	pin      = keys.Declare("rail.pin", "Pin the project on top, or unpin it", "ctrl+o").Hint("pin")
	unfilter = keys.Declare("rail.clear_filter", "Clear the filter, which typing starts", "esc").Hint("clear filter")
)

// Bindings implements [pane.Pane].
func (r *Rail) Bindings() []keys.Binding {
	var bindings []keys.Binding
	if !r.filter.Empty() {
		bindings = append(bindings, unfilter.Call(r.ClearFilter))
	}
	if r.settle(); r.items == 0 {
		return bindings
	}
	selected := r.selected
	opening := open.Do(func() tea.Cmd { return r.open(selected) })
	twig, inTree := selected.treeRow()
	if selected.unfolded() || inTree && twig.Child == nil && selected.row.tree.Unfolded() {
		opening = opening.Hinted("close")
	}
	bindings = append(append(bindings, opening), r.treeBindings(selected.row)...)
	switch {
	case selected.learning:
		bindings = append(bindings, learnNow.Do(func() tea.Cmd { return r.learn(selected.group.dir) }))
	case twig.Child != nil:
		bindings = append(bindings, r.options.Below(selected.row.ID).Stopping(*twig.Child))
	case !inTree && selected.row != nil && r.options.Actions != nil:
		bindings = append(bindings, r.options.Actions(selected.row)...)
	}
	pinned := selected.group.pin != unpinned
	pinning := pin.Do(func() tea.Cmd { return r.options.Pin(selected.group.dir, !pinned) })
	if pinned {
		pinning = pinning.Hinted("unpin")
	}
	page := max(r.height/rowHeight-2, 1)
	return append(bindings, pinning,
		up.Call(r.move(-1)), down.Call(r.move(1)), pageUp.Call(r.move(-page)), pageDown.Call(r.move(page)),
		first.Call(r.move(-r.items)), last.Call(r.move(r.items)))
}

// unfolded reports whether the item is a fold that is open.
func (it item) unfolded() bool {
	if it.learning {
		return !it.isPass() && it.group.learningOpen
	}
	return it.row == nil && it.group.unfolded
}

func (r *Rail) move(by int) func() {
	return func() {
		r.settle()
		r.choose(r.cursor + by)
		r.scrolled = false
	}
}

func (r *Rail) open(it item) tea.Cmd {
	r.selected = it
	switch twig, inTree := it.treeRow(); {
	case it.isPass():
		return r.openPass(it.group.dir, it.pass)
	case it.learning:
		it.group.learningOpen, r.arranged = !it.group.learningOpen, false
		r.scrolled, r.reveal = false, true
		return nil
	case it.row == nil:
		it.group.unfolded, r.arranged = !it.group.unfolded, false
		return nil
	case twig.Child != nil:
		return r.options.Below(it.row.ID).Open(*twig.Child)
	case inTree:
		it.row.tree.ToggleFold()
		r.arranged = false
		return nil
	}
	r.ClearFilter()
	return r.options.Open(it.row.ID)
}

// Update implements [pane.Pane].
func (r *Rail) Update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.MouseWheelMsg:
		r.top, r.scrolled = max(r.top+list.Wheel(msg), 0), true
	case tea.MouseClickMsg:
		for _, p := range r.pills {
			if msg.Y == p.y && msg.X >= p.x {
				return r.toggleTree(p.row)
			}
		}
		if msg.Y >= len(r.lines) || r.lines[msg.Y].group == nil {
			return nil
		}
		it := r.lines[msg.Y]
		if it.learning && !it.isPass() && msg.Y > 0 && r.lines[msg.Y-1] == it { // the header's second line
			return r.learn(it.group.dir)
		}
		return r.open(it)
	case tea.KeyPressMsg, tea.PasteMsg:
		if len(r.byID) > 0 {
			defer r.refilter()
			return r.filter.Update(msg)
		}
	}
	return nil
}
