// Package store knows where battlelab's files are, and how to lock and write them safely.
// Folders are 0700 and files 0600.
package store

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"
)

// Paths locates the library, which is shared with the BattleLab web app, and our own files.
type Paths struct {
	Home        string
	Templates   string
	Variables   string
	Key         string
	Uploads     string
	SharedLocks string
	Playbooks   string
	Suggestions string
	// Prefs is the web app's settings, which we only read.
	Prefs string

	Settings  string
	Workflows string
	Prompts   string
	Kits      string
	State     string
}

// Locate derives the paths from an environment. Like the web app, it ignores XDG_CONFIG_HOME.
func Locate(getenv func(string) string) (Paths, error) {
	home := getenv("HOME")
	if !filepath.IsAbs(home) {
		return Paths{}, errors.New("HOME is not set to an absolute path; set it and try again")
	}
	config := filepath.Join(home, ".config", "agent-sessions")
	data := filepath.Join(home, ".agent-sessions")
	variables := cmp.Or(getenv("AGENT_SESSIONS_TEMPLATE_VARS"), filepath.Join(config, "template-variables.json"))
	templates := cmp.Or(getenv("AGENT_SESSIONS_TEMPLATES"), filepath.Join(config, "templates.json"))
	return Paths{
		Home:        filepath.Clean(home),
		Templates:   templates,
		Variables:   variables,
		Key:         cmp.Or(getenv("AGENT_SESSIONS_TEMPLATE_SECRETS_KEY"), filepath.Join(filepath.Dir(variables), "template-secrets.key")),
		Uploads:     filepath.Join(data, "uploads"),
		SharedLocks: cmp.Or(getenv("AGENT_SESSIONS_LOCK_DIR"), filepath.Join(data, "locks")),
		Playbooks:   cmp.Or(getenv("AGENT_SESSIONS_PLAYBOOKS_DIR"), filepath.Join(config, "playbooks")),
		Suggestions: cmp.Or(getenv("AGENT_SESSIONS_TEMPLATE_SUGGESTIONS"), filepath.Join(filepath.Dir(templates), "template-suggestions.json")),
		Prefs:       cmp.Or(getenv("AGENT_SESSIONS_PREFS"), filepath.Join(config, "prefs.json")),
		Workflows:   filepath.Join(config, "battlelab", "workflows"),
		Prompts:     filepath.Join(config, "battlelab", "prompts"),
		Kits:        filepath.Join(config, "battlelab", "kits"),
		Settings:    filepath.Join(config, "battlelab.toml"),
		State:       filepath.Join(data, "battlelab"),
	}, nil
}

// Under returns the default paths below a home, with no overrides.
func Under(home string) (Paths, error) {
	return Locate(func(name string) string { return map[string]string{"HOME": home}[name] })
}

// Expand resolves a path as a person types it: ~ is their home, and a relative path starts at dir.
func (p Paths) Expand(path, dir string) string {
	switch {
	case path == "~" || strings.HasPrefix(path, "~/"):
		return filepath.Join(p.Home, path[1:])
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// Abbreviate writes a path below the home with a leading ~.
func (p Paths) Abbreviate(path string) string {
	if rest, ok := strings.CutPrefix(path, p.Home); ok && (rest == "" || rest[0] == '/') {
		return "~" + rest
	}
	return path
}
