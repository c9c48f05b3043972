package desk

import "battlelab/tui/keys"

func (d *Desk) delegateBindings() []keys.Binding { return nil }
