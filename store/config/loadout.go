package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"battlelab/store"
)

// A Loadout is a named way to launch a harness.
type Loadout struct {
	Harness string
	// Terminal is set by route = "terminal".
	Terminal bool
	Model    string
	Effort   string
	Mode     string
	Kits     []string
	Env      Env
	// Delegation lets the agent open child sessions itself, through tools.
	Delegation bool
}

func (l *Loadout) read(v value) {
	var route string
	sound := v.fields(fields{
		"harness":    text(&l.Harness),
		"route":      oneOf(&route, "acp", "terminal"),
		"model":      text(&l.Model),
		"effort":     text(&l.Effort),
		"mode":       text(&l.Mode),
		"kits":       l.readKits,
		"env":        l.Env.read,
		"delegation": flag(&l.Delegation),
	})
	l.Terminal = route == "terminal"
	if sound && l.Harness == "" {
		v.fail(`a loadout needs a harness; add a line such as harness = "claude"`)
	}
}

func (l *Loadout) readKits(v value) {
	list(&l.Kits)(v)
	for i, name := range l.Kits {
		if slices.Contains(l.Kits[:i], name) {
			v.fail(fmt.Sprintf("names %q twice", name))
		}
	}
}

// SaveLoadout makes a loadout's table say this and nothing else.
func SaveLoadout(paths store.Paths, name string, l Loadout) error {
	if strings.TrimSpace(name) == "" || strings.ContainsFunc(name, unicode.IsControl) {
		return errors.New("a loadout needs a name, on one line")
	}
	var route string
	if l.Terminal {
		route = "terminal"
	}
	delegation := Remove("loadout", name, "delegation")
	if l.Delegation {
		delegation = Set(Bool(true), "loadout", name, "delegation")
	}
	set := func(key string, v Value) Change { return Set(v.OmitEmpty(), "loadout", name, key) }
	return Save(paths,
		Set(Text(l.Harness), "loadout", name, "harness"),
		set("route", Text(route)),
		set("model", Text(l.Model)),
		set("effort", Text(l.Effort)),
		set("mode", Text(l.Mode)),
		set("kits", Texts(l.Kits...)),
		set("env", l.Env.value()),
		delegation,
	)
}

// DeleteLoadout takes a loadout out of the settings. It need not be there.
func DeleteLoadout(paths store.Paths, name string) error { return Save(paths, Remove("loadout", name)) }
