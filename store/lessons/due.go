package lessons

import "battlelab/store/registry"

// Due has the ids of the sessions that were archived and whose pass has not been tried yet, each under itself.
// It is stored, so that a pass that a quit cuts short runs at the next start.
func Due(reg *registry.Registry) registry.Records[string] {
	return registry.RecordsOf[string](reg, "passes_due")
}
