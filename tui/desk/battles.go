package desk

import "battlelab/tui/keys"

func (d *Desk) battleBindings() []keys.Binding { return nil }
