package harness

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// environ is a list of NAME=VALUE settings, of which the last for a name counts.
type environ []string

func (e environ) get(name string) string {
	for _, setting := range slices.Backward(e) {
		if value, ok := strings.CutPrefix(setting, name+"="); ok {
			return value
		}
	}
	return ""
}

// gitPlaces are set under a git hook or alias. Inherited, they would send git in any directory, a worktree too, to that one repository.
var gitPlaces = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"}

// environment is what the harness inherits: everything, so that its login works, except for what is
// ours alone and what would make a harness believe that it runs inside another.
func (h Harness) environment(inherited []string, ask bool) environ {
	env := slices.DeleteFunc(slices.Clone(inherited), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return strings.HasPrefix(name, "BATTLELAB_") || name == "AGENT_SESSIONS_TEMPLATE_SECRETS_KEY" || slices.Contains(gitPlaces, name) ||
			slices.ContainsFunc(tested, func(other Harness) bool { return slices.Contains(other.nesting, name) })
	})
	env = append(env, h.Env...)
	if h.prepare != nil {
		return h.prepare(env, ask)
	}
	return env
}

// find looks for a program on this environment's PATH, where exec.LookPath would use our own.
// A relative path is never followed: it would run whatever the project holds under that name.
func (e environ) find(program string) (string, bool) {
	var candidates []string
	if rest, ok := strings.CutPrefix(program, "~/"); ok {
		candidates = []string{filepath.Join(e.get("HOME"), rest)}
	} else if strings.Contains(program, "/") {
		candidates = []string{program}
	} else {
		for _, dir := range filepath.SplitList(e.get("PATH")) {
			candidates = append(candidates, filepath.Join(dir, program))
		}
	}
	for _, path := range candidates {
		if info, err := os.Stat(path); err == nil && filepath.IsAbs(path) && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
			return path, true
		}
	}
	return "", false
}
