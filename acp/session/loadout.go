package session

import (
	"fmt"
	"maps"
	"slices"

	"battlelab/store/config"
)

// Loadout reads the spec for a loadout from the settings as they are now. A harness's name also serves, with that harness's defaults.
func (m *Manager) Loadout(name string) (Spec, error) {
	settings, err := config.Load(m.Paths.Settings)
	if err != nil {
		return Spec{}, err
	}
	if l, ok := settings.Loadout[name]; ok {
		return SpecOf(name, l), nil
	}
	if _, err := m.Catalog.Find(name); err != nil {
		return Spec{}, fmt.Errorf("no loadout or harness is named %q; [loadout.%s] in battlelab.toml adds it", name, name)
	}
	return Spec{Harness: name}, nil
}

// Loadouts reads the spec of every loadout, in name order.
func (m *Manager) Loadouts() ([]Spec, error) {
	settings, err := config.Load(m.Paths.Settings)
	var specs []Spec
	for _, name := range slices.Sorted(maps.Keys(settings.Loadout)) {
		specs = append(specs, SpecOf(name, settings.Loadout[name]))
	}
	return specs, err
}

// SpecOf is the spec for a loadout, without a directory.
func SpecOf(name string, l config.Loadout) Spec {
	return Spec{
		Harness: l.Harness, Terminal: l.Terminal, Loadout: name, Kits: l.Kits, Env: l.Env,
		Choices: Choices{Model: l.Model, Effort: l.Effort, Mode: l.Mode},
	}
}
