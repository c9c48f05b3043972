package session

import (
	"slices"

	"battlelab/acp/harness"
)

// Target is a loadout, or a harness with its defaults.
type Target struct {
	// Name is the loadout's or the harness's own, and HarnessName always the harness's.
	Name, HarnessName string
	Spec              Spec
}

// Targets lists the agents that can be given a message: the loadouts and then the harnesses, of those that are installed.
// A plain shell would run the message, so it is none.
func (m *Manager) Targets() ([]Target, error) {
	specs, err := m.Loadouts()
	if err != nil {
		return nil, err
	}
	var harnesses, loadouts []Target
	for _, h := range m.Catalog {
		terminal := h.Installed(m.Env) != nil
		if h.ID != harness.Shell && (!terminal || h.TerminalInstalled(m.Env) == nil) {
			harnesses = append(harnesses, Target{h.Name, h.Name, Spec{Harness: h.ID, Terminal: terminal}})
		}
	}
	for _, spec := range specs {
		if i := slices.IndexFunc(harnesses, func(t Target) bool { return t.Spec.Harness == spec.Harness }); i >= 0 {
			spec.Terminal = spec.Terminal || harnesses[i].Spec.Terminal
			loadouts = append(loadouts, Target{spec.Loadout, harnesses[i].Name, spec})
		}
	}
	return append(loadouts, harnesses...), nil
}
