package chat

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/transcript"
	"battlelab/tui/badge"
	"battlelab/tui/keys"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/text"
)

var openChild = keys.Declare("chat.open_child", "Open what the selected call started", "enter").Hint("open what it started")

// offspring is what the conversation's calls have started.
type offspring struct {
	all    []transcript.Child
	byCall map[string]childList
	open   func(transcript.Child) tea.Cmd
}

// SetChildren lists each child under the call that started it. open shows one.
func (c *Chat) SetChildren(children []transcript.Child, open func(transcript.Child) tea.Cmd) {
	if slices.Equal(c.offspring.all, children) {
		return
	}
	c.offspring = offspring{all: children, byCall: map[string]childList{}, open: open}
	for _, child := range children {
		if child.Call != "" {
			c.offspring.byCall[child.Call] = append(c.offspring.byCall[child.Call], child)
		}
	}
}

func (c *Chat) startedBy(seq int) childList {
	if seq < len(c.entries) && c.entries[seq].Tool != nil {
		return c.offspring.byCall[c.entries[seq].Tool.ID]
	}
	return nil
}

func (c *Chat) childBindings() []keys.Binding {
	children := c.startedBy(c.selected)
	if len(children) == 0 {
		return nil
	}
	return []keys.Binding{openChild.Do(func() tea.Cmd {
		if len(children) == 1 {
			return c.offspring.open(children[0])
		}
		items := make([]dialog.Item, len(children))
		for i, child := range children {
			items[i] = dialog.Item{Label: badge.ChildLabel(child), Right: badge.ChildMark(child), Do: func() tea.Cmd { return c.offspring.open(child) }}
		}
		dialog.Pick(c.host, "Started by this call", items, 0)
		return nil
	})}
}

// childAt is the child that a line stands for.
func (c *Chat) childAt(p position) (child transcript.Child, found bool) {
	l := c.layout(p.seq)
	if i := p.block - (l.blocks() - len(l.children)); i >= 0 && i < len(l.children) {
		return l.children[i], true
	}
	return child, false
}

// childList is a section with a line for each child. It comes last in its entry, and a search passes over it.
type childList []transcript.Child

func (l childList) Len() int                    { return len(l) }
func (childList) Source() string                { return "" }
func (childList) Locate(int) (index, start int) { return 0, 0 }

func (l childList) block(i int) block {
	return headline{mark: indent + badge.ChildMark(l[i]), words: badge.ChildLabel(l[i]), note: childNote(l[i])}
}

// standsFor reports whether a call is only the row that stands for its one child.
func (l childList) standsFor(tool *transcript.Tool) bool {
	return len(l) == 1 && tool.ID == transcript.ChildRow(l[0].ID)
}

func childNote(child transcript.Child) string {
	return text.Join(badge.ChildFacts(child, time.Time{})...)
}
