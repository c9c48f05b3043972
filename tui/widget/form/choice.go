package form

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/tui/keys"
	"battlelab/tui/pane"
)

var (
	pick   = keys.Declare("form.pick", "Choose or tick what is under the cursor", "space").Hint("choose")
	unpick = keys.Declare("form.unpick", "Go back to no choice", "backspace", "delete")
)

// None is the selection of a [Choice] that has not been made.
const None = -1

// Choice is one of several options. The selection follows the cursor.
type Choice struct {
	menu
	selected int
	optional bool
}

// NewChoice starts at an option. One that starts at [None] can also be put back there.
func NewChoice(options []Option, selected int) *Choice {
	c := &Choice{menu: menu{options: options}}
	c.Select(selected)
	c.optional = c.selected == None
	return c
}

// Selected is the chosen option's index, or [None].
func (c *Choice) Selected() int { return c.selected }

// Select chooses an option, or none for an index that has none.
func (c *Choice) Select(i int) {
	c.selected = None
	if i >= 0 && i < len(c.options) {
		c.selected, c.cursor = i, i
	}
}

// OnFirstRow is false for a column of options, or else arrowing past the field would change it.
func (c *Choice) OnFirstRow() bool { return c.inline }

// OnLastRow is like [Choice.OnFirstRow].
func (c *Choice) OnLastRow() bool { return c.inline }

// Bindings implements [pane.Pane].
func (c *Choice) Bindings() []keys.Binding {
	choose := func() { c.Select(c.cursor) }
	bindings := c.moves(choose)
	switch {
	case c.selected == None:
		return append(bindings, pick.Call(choose))
	case c.optional:
		return append(bindings, unpick.Call(func() { c.Select(None) }))
	}
	return bindings
}

// Update implements [pane.Pane].
func (c *Choice) Update(msg tea.Msg) tea.Cmd {
	if c.clicked(msg) {
		c.Select(c.cursor)
	}
	return nil
}

// View implements [pane.Pane].
func (c *Choice) View(width, height int) pane.Frame {
	return c.view(width, height, radio, func(i int) bool { return i == c.selected })
}

// Checklist is any number of several options.
type Checklist struct {
	menu
	ticked map[int]bool
}

// NewChecklist starts with the options at some indexes ticked.
func NewChecklist(options []Option, ticked ...int) *Checklist {
	c := &Checklist{menu: menu{options: options}, ticked: map[int]bool{}}
	for _, i := range ticked {
		c.ticked[i] = true
	}
	return c
}

// Ticked lists the ticked options' indexes, in order.
func (c *Checklist) Ticked() []int {
	var indexes []int
	for i := range c.options {
		if c.ticked[i] {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func (c *Checklist) flip() { c.ticked[c.cursor] = !c.ticked[c.cursor] }

// OnFirstRow implements [Input].
func (c *Checklist) OnFirstRow() bool { return c.inline || c.cursor == 0 }

// OnLastRow implements [Input].
func (c *Checklist) OnLastRow() bool { return c.inline || c.cursor >= len(c.options)-1 }

// Bindings implements [pane.Pane].
func (c *Checklist) Bindings() []keys.Binding {
	return append(c.moves(func() {}), pick.Call(c.flip).Hinted("tick"))
}

// Update implements [pane.Pane].
func (c *Checklist) Update(msg tea.Msg) tea.Cmd {
	if c.clicked(msg) {
		c.flip()
	}
	return nil
}

// View implements [pane.Pane].
func (c *Checklist) View(width, height int) pane.Frame {
	return c.view(width, height, checkbox, func(i int) bool { return c.ticked[i] })
}

// Toggle is yes or no.
type Toggle struct{ *Checklist }

// NewToggle is one box to tick, with a few words beside it.
func NewToggle(label string, on bool) Toggle {
	t := Toggle{NewChecklist(Labels(label))}
	t.ticked[0] = on
	return t
}

// On reports whether the box is ticked.
func (t Toggle) On() bool { return t.ticked[0] }
