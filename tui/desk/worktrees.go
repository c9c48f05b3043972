package desk

import "battlelab/tui/keys"

func (d *Desk) worktreeBindings() []keys.Binding { return nil }
