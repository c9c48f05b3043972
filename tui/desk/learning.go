package desk

import (
	"context"

	tea "charm.land/bubbletea/v2"
)

func (d *Desk) followLearning(context.Context) tea.Cmd { return nil }
