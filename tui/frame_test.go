package tui

import (
	"testing"

	tea "charm.land/bubbletea/v2"

	"battlelab/tui/pane"
)

// BenchmarkFrame is what every message costs, whatever it is about.
func BenchmarkFrame(b *testing.B) {
	m := demoModel(b)
	m.Update(tea.WindowSizeMsg{Width: 160, Height: 45})
	for b.Loop() {
		m.Update(pane.Then(func() tea.Cmd { return nil }))
		m.View()
	}
}
