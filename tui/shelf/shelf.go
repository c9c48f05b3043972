// Package shelf is a page made of a row of tabs over one pane each.
package shelf

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/widget/text"
)

// Tab is one of the page's panes.
type Tab struct {
	Name string
	pane.Page
}

// Shelf is the page. It is a [pane.Page] and a [pane.Guard].
type Shelf struct {
	tabs    []Tab
	current int
	zones   pane.Zones
}

// New returns the page, on its first tab.
func New(tabs ...Tab) *Shelf { return &Shelf{tabs: tabs} }

// Enter implements [pane.Page].
func (s *Shelf) Enter() tea.Cmd { return s.tabs[s.current].Enter() }

// Leave implements [pane.Guard].
func (s *Shelf) Leave(then func() tea.Cmd) tea.Cmd { return pane.Leave(s.tabs[s.current].Page, then) }

func (s *Shelf) switchTo(i int) func() tea.Cmd {
	return func() tea.Cmd {
		return s.Leave(func() tea.Cmd {
			s.current = (i + len(s.tabs)) % len(s.tabs)
			return s.Enter()
		})
	}
}

// Bindings implements [pane.Pane].
func (s *Shelf) Bindings() []keys.Binding {
	return slices.Concat(s.tabs[s.current].Bindings(), []keys.Binding{
		keys.NextTab.Do(s.switchTo(s.current + 1)), keys.PreviousTab.Do(s.switchTo(s.current - 1)),
	})
}

// Update implements [pane.Pane].
func (s *Shelf) Update(msg tea.Msg) tea.Cmd {
	if _, mouse := msg.(tea.MouseMsg); mouse {
		return s.zones.Route(msg)
	}
	return s.tabs[s.current].Update(msg)
}

// View implements [pane.Pane].
func (s *Shelf) View(width, height int) pane.Frame {
	const barHeight = 2
	s.zones.Reset()
	bar := " "
	for i, tab := range s.tabs {
		s.zones.Add(text.Width(bar), 0, text.Width(tab.Name), 1, pane.OnClick(s.switchTo(i)))
		bar += text.Tab(tab.Name, i == s.current) + "   "
	}
	frame := pane.Frame{Lines: []string{text.Cut(bar+text.Hint(keys.NextTab.Key(), "switches"), width), ""}}
	frame.Stack(s.tabs[s.current].View(width-2, height-barHeight), " ", 1)
	s.zones.Add(1, barHeight, width-2, height-barHeight, s.tabs[s.current].Update)
	return frame.Sized(height)
}
