package consult

import (
	tea "charm.land/bubbletea/v2"

	"battlelab/acp/assist"
	"battlelab/tui/pane"
)

func setUp(host pane.Host, _ *assist.Assistant, _ func() tea.Cmd) tea.Cmd {
	host.Fail(assist.ErrNotSetUp)
	return nil
}
