package settings

import (
	"slices"

	"battlelab/acp/session"
	"battlelab/store/config"
	"battlelab/store/library"
)

// stock is what the files held when they were last read.
type stock struct {
	loadouts map[string]config.Loadout
	kits     []config.Kit
	secrets  []string
	// installed is by harness.
	installed map[string]bool
	// The mistakes in the settings, and in the kits that are left out for them.
	settingsMistake, kitsMistake error
}

func readStock(sessions *session.Manager) (s stock) {
	settings, err := config.Load(sessions.Paths.Settings)
	s.loadouts, s.settingsMistake = settings.Loadout, err
	s.kits, s.kitsMistake = config.Kits(sessions.Paths)
	s.installed = map[string]bool{}
	for _, h := range sessions.Catalog {
		s.installed[h.ID] = h.Installed(sessions.Env) == nil || h.TerminalInstalled(sessions.Env) == nil
	}
	// A library that cannot be read offers no secrets, and the workbench's banner says why.
	if snapshot, err := sessions.Library().Load(); err == nil {
		for _, v := range snapshot.Globals() {
			if v.Kind == library.KindSecret {
				s.secrets = append(s.secrets, v.Name)
			}
		}
	}
	return s
}

func (s stock) kit(name string) (config.Kit, bool) {
	if i := slices.IndexFunc(s.kits, func(k config.Kit) bool { return k.Name == name }); i >= 0 {
		return s.kits[i], true
	}
	return config.Kit{}, false
}
