// Package scope says which folders' sessions a model may be shown: those inside the project roots and outside
// the folder exclusions, both ours and the web app's.
package scope

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"battlelab/store"
	"battlelab/store/config"
)

const maxPrefsSize = 16 << 20

// Scope is a set of folders. The zero value holds them all.
type Scope struct {
	// Each folder is there as it was written and as its links lead.
	roots, exclusions []string
}

// Load reads the limits afresh. A file that is there but cannot be read is an error.
func Load(paths store.Paths) (Scope, error) {
	ours, err := config.Load(paths.Settings)
	if err != nil {
		return Scope{}, fmt.Errorf("the folders that may be read are not known: %w", err)
	}
	var theirs struct {
		Roots      []string `json:"project_roots"`
		Exclusions []string `json:"folder_exclusions"`
	}
	text, err := store.ReadText(paths.Prefs, maxPrefsSize)
	if err == nil {
		err = json.Unmarshal([]byte(text), &theirs)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Scope{}, fmt.Errorf("the folders that may be read are not known: mend or remove the web app's %s: %w", paths.Abbreviate(paths.Prefs), err)
	}
	if len(theirs.Roots) == 0 {
		theirs.Roots = filepath.SplitList(os.Getenv("AGENT_SESSIONS_PROJECT_ROOTS"))
	}
	folders := func(lists ...[]string) (all []string) {
		for _, folder := range slices.Concat(lists...) {
			if folder = strings.TrimSpace(folder); folder != "" {
				folder = paths.Expand(folder, paths.Home)
				all = append(all, folder, resolve(folder))
			}
		}
		return all
	}
	return Scope{folders(ours.ProjectRoots, theirs.Roots), folders(ours.FolderExclusions, theirs.Exclusions)}, nil
}

// Holds reports whether a session that ran in dir may be read. project is the repository that dir is in or is a
// worktree of, or "". One of the two must be inside a root, if there are any, and neither inside an exclusion.
func (s Scope) Holds(dir, project string) bool {
	if len(s.roots)+len(s.exclusions) == 0 {
		return true
	}
	if !filepath.IsAbs(dir) {
		return false
	}
	held := len(s.roots) == 0
	for _, place := range []string{dir, project} {
		if place == "" {
			continue
		}
		target := resolve(place)
		if inside(filepath.Clean(place), s.exclusions) || inside(target, s.exclusions) {
			return false
		}
		held = held || inside(target, s.roots)
	}
	return held
}

func inside(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		return path == folder || strings.HasPrefix(path, strings.TrimSuffix(folder, "/")+"/")
	})
}

// resolve follows the links in as much of a path as still exists.
func resolve(path string) string {
	path = filepath.Clean(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolve(parent), filepath.Base(path))
	}
	return path
}
