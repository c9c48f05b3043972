// Package config reads and changes battlelab.toml, the user's optional settings.
//
// Every mistake in the file, an unknown key included, is a [*Mistake] that gives its line and key.
// What only another package can judge, such as whether a harness or an action exists, that package
// reports in the same form through [Settings.Mistake].
package config

import (
	"errors"
	"fmt"
	"io/fs"

	"battlelab/store"
)

const (
	maxFileSize        = 1 << 20
	defaultArchiveDays = 14
)

// The ways to call the user to a session that is out of view. The bell is the default.
const (
	NotifyBell    = "bell"
	NotifyDesktop = "desktop"
	NotifyOff     = "off"
)

// Settings is the content of battlelab.toml.
type Settings struct {
	ArchiveDays      int
	Notify           string
	ProjectRoots     []string
	FolderExclusions []string
	Harness          map[string]Harness
	Loadout          map[string]Loadout
	Keys             map[string][]string // by action id; an empty list unbinds the action
	AI               AI

	source source
}

// A Harness adds an agent program, or overrides the fields it sets in a built-in one.
type Harness struct {
	Name     string   // as displayed
	ACP      []string // a program and its arguments
	Terminal []string // likewise
	Env      map[string]string
}

// Load reads the settings at path. A missing file gives the defaults, and so does an error, along with it.
func Load(path string) (Settings, error) {
	text, err := store.ReadText(path, maxFileSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return defaults(path), fmt.Errorf("reading the settings: %w", err)
	}
	return parse(path, text)
}

func defaults(path string) Settings {
	return Settings{ArchiveDays: defaultArchiveDays, source: source{path: path}}
}

func parse(path, text string) (Settings, error) {
	settings := defaults(path)
	settings.source.lines = locate(text).lines
	if err := decode(text, settings.source, settings.read); err != nil {
		return defaults(path), err
	}
	return settings, nil
}

// Mistake reports err at a dotted key such as "loadout.careful.harness", with that key's line in the file.
func (s Settings) Mistake(key string, err error) error { return s.source.mistake(key, err) }

func (s *Settings) read(v value) {
	v.fields(fields{
		"archive_days":      count(&s.ArchiveDays),
		"notify":            oneOf(&s.Notify, NotifyBell, NotifyDesktop, NotifyOff),
		"project_roots":     list(&s.ProjectRoots),
		"folder_exclusions": list(&s.FolderExclusions),
		"harness":           named(&s.Harness, (*Harness).read),
		"loadout":           named(&s.Loadout, (*Loadout).read),
		"keys":              func(v value) { v.each(s.readKeys) },
		"ai":                s.AI.read,
	})
}

// readKeys reads one action's keys. TOML takes an unquoted composer.send for a table, so it descends into those.
func (s *Settings) readKeys(action string, v value) {
	if v.isTable() {
		v.each(func(name string, v value) { s.readKeys(action+"."+name, v) })
		return
	}
	if _, ok := s.Keys[action]; ok {
		v.fail("this action is given keys twice; keep one")
	}
	if s.Keys == nil {
		s.Keys = map[string][]string{}
	}
	s.Keys[action] = v.oneOrMore()
}

func (h *Harness) read(v value) {
	v.fields(fields{
		"name":     text(&h.Name),
		"acp":      command(&h.ACP),
		"terminal": command(&h.Terminal),
		"env":      environment(&h.Env),
	})
}
