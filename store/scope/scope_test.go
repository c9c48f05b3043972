package scope_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"battlelab/store"
	"battlelab/store/scope"
)

func load(t *testing.T, settings, prefs string) (store.Paths, scope.Scope, error) {
	t.Helper()
	paths, err := store.Under(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for path, text := range map[string]string{paths.Settings: settings, paths.Prefs: prefs, paths.Home + "/src/private/file": "."} {
		if text != "" {
			if err := store.WriteFile(path, []byte(text)); err != nil {
				t.Fatal(err)
			}
		}
	}
	for link, target := range map[string]string{"link": "src", "hidden": "src/private", "src/out": "."} {
		if err := os.Symlink(filepath.Join(paths.Home, target), filepath.Join(paths.Home, link)); err != nil {
			t.Fatal(err)
		}
	}
	s, err := scope.Load(paths)
	return paths, s, err
}

func TestHolds(t *testing.T) {
	const root, exclusion = `project_roots = ["~/src"]`, `folder_exclusions = ["~/src/private/"]`
	for name, c := range map[string]struct {
		settings, prefs, variable, dir, project string
		want                                    bool
	}{
		"no limits":                    {dir: "~/any", want: true},
		"inside a root":                {settings: root, dir: "~/src/a", want: true},
		"part of a name":               {settings: root, dir: "~/src-b"},
		"the root of all":              {settings: `project_roots = ["/"]`, dir: "~/a", want: true},
		"a missing root":               {settings: `project_roots = ["~/gone"]`, dir: "~/src"},
		"a linked root":                {settings: `project_roots = ["~/link"]`, dir: "~/src/a", want: true},
		"a link out of a root":         {settings: root, dir: "~/src/out/a"},
		"a worktree of a root":         {settings: root, dir: "~/trees/a", project: "~/src/a", want: true},
		"a worktree of an exclusion":   {settings: exclusion, dir: "~/trees/a", project: "~/src/private"},
		"an excluded worktree":         {settings: exclusion, dir: "~/src/private/a", project: "~/src/a"},
		"a link to an exclusion":       {settings: exclusion, dir: "~/hidden/gone"},
		"a linked exclusion":           {settings: `folder_exclusions = ["~/hidden"]`, dir: "~/src/private"},
		"an unknown directory":         {settings: exclusion},
		"the web app's root":           {settings: root, prefs: `{"project_roots": ["~/b"]}`, dir: "~/b", want: true},
		"outside the web app's root":   {prefs: `{"project_roots": ["~/b"]}`, dir: "~/src"},
		"the web app's exclusion":      {settings: root, prefs: `{"folder_exclusions": ["~/src/a"]}`, dir: "~/src/a/b"},
		"outside the variable's roots": {variable: "~/a:~/b", dir: "~/src"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("AGENT_SESSIONS_PROJECT_ROOTS", c.variable)
			paths, s, err := load(t, c.settings, c.prefs)
			home := strings.NewReplacer("~", paths.Home)
			if got := s.Holds(home.Replace(c.dir), home.Replace(c.project)); err != nil || got != c.want {
				t.Errorf("got %v, %v; want %v", got, err, c.want)
			}
		})
	}
}

func TestUnreadableLimitsAreAnError(t *testing.T) {
	for _, files := range [][2]string{{"project_roots = [", ""}, {"", "{"}, {"", `{"folder_exclusions": "~/a"}`}} {
		if _, _, err := load(t, files[0], files[1]); err == nil {
			t.Errorf("%q loaded", files)
		}
	}
}
