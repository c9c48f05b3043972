package harness

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"battlelab/store/config"
)

// Catalog is every harness on offer, the tested ones first.
type Catalog []Harness

var tested = Catalog{claude, codex, opencode, gemini, qwen}

// NewCatalog returns the built-in harnesses, changed and extended by the user's settings.
func NewCatalog(settings config.Settings) (Catalog, error) {
	catalog := slices.Concat(tested, untested, Catalog{shell})
	for _, id := range slices.Sorted(maps.Keys(settings.Harness)) {
		given := settings.Harness[id]
		i := slices.IndexFunc(catalog, func(h Harness) bool { return h.ID == id })
		if i < 0 {
			if given.ACP == nil && given.Terminal == nil {
				return nil, settings.Mistake("harness."+id, fmt.Errorf(`a new harness needs a command, such as acp = ["%s", "--acp"]`, id))
			}
			i = len(catalog)
			catalog = append(catalog, Harness{ID: id, Name: id, Mark: markOf(cmp.Or(given.Name, id))})
		}
		catalog[i].override(given)
	}
	return catalog, nil
}

func (h *Harness) override(given config.Harness) {
	h.Name = cmp.Or(given.Name, h.Name)
	if given.ACP != nil {
		// What we know of versions and installing holds for our command, not for theirs.
		h.ACP, h.Custom, h.Install, h.minVersion, h.minNode = given.ACP, true, "", "", 0
	}
	if given.Terminal != nil {
		h.Terminal, h.ui.install = given.Terminal, ""
	}
	*h = h.with(given.Env)
}

// markOf is the first two ASCII letters or digits of a name, so that it is two cells wide.
func markOf(name string) string {
	letters := strings.Map(func(r rune) rune {
		if r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' {
			return r
		}
		return -1
	}, strings.ToUpper(name))
	return string([]rune(letters + "··")[:2])
}

// Find returns a harness by its id. With an error, it still gives one that can be shown, though not started.
func (c Catalog) Find(id string) (Harness, error) {
	for _, h := range c {
		if h.ID == id {
			return h, nil
		}
	}
	stranger := Harness{ID: id, Name: id, Mark: markOf(id)}
	return stranger, fmt.Errorf("no harness is named %q; `battlelab doctor` lists them, and [harness.%s] in battlelab.toml adds it", id, id)
}
