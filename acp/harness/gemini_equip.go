package harness

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"battlelab/acp"
	"battlelab/store/lazy"
)

// Gemini has no means to add instructions: GEMINI_SYSTEM_MD replaces its prompt, and GEMINI.md belongs to the user or the project.
var geminiOutfitter = outfitter{
	guard: func(f *fitting) error {
		// It expands variables in what a server is given, which would cut a secret short at a $.
		f.rewriteServers(func(value string) string {
			if f.isSecret(value) {
				return strings.ReplaceAll(value, "$", `\$`)
			}
			return value
		})
		return nil
	},
	refusesServers: func(env environ, dir string) string {
		if geminiTrusts(env, dir) {
			return ""
		}
		return "Gemini CLI starts none in a folder that it does not trust; run gemini there once and trust it"
	},
	homes: []string{"GEMINI_CLI_HOME"},
}

var commentLine = lazy.Regexp(`(?m)^\s*//.*$`)

// geminiTrusts follows Gemini's own rules, of which the longest that covers the directory holds.
func geminiTrusts(env environ, dir string) bool {
	if told := env.get("GEMINI_CLI_TRUST_WORKSPACE"); env.get("GEMINI_RESTRICTED_MODE") == "true" || told == "false" {
		return false
	} else if told == "true" {
		return true
	}
	read := func(path string) []byte {
		text, _ := os.ReadFile(path) // without the file, the defaults hold
		return commentLine().ReplaceAll(text, nil)
	}
	resolved := func(path string) string {
		target, _ := filepath.EvalSymlinks(path)
		return cmp.Or(target, path)
	}
	home := filepath.Join(env.folder("GEMINI_CLI_HOME"), ".gemini")
	enabled := acp.Peek[struct {
		Security struct{ FolderTrust struct{ Enabled *bool } }
	}](read(filepath.Join(home, "settings.json"))).Security.FolderTrust.Enabled
	if enabled != nil && !*enabled {
		return true
	}
	longest, trusted := -1, false
	for path, level := range acp.Peek[map[string]string](read(cmp.Or(env.get("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), filepath.Join(home, "trustedFolders.json")))) {
		covered := path
		if level == "TRUST_PARENT" {
			covered = filepath.Dir(path)
		}
		if below, err := filepath.Rel(resolved(covered), resolved(dir)); err == nil && filepath.IsLocal(below) && len(path) > longest {
			longest, trusted = len(path), strings.HasPrefix(level, "TRUST_")
		}
	}
	return trusted
}
