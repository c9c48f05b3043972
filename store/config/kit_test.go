package config_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"battlelab/store"
	"battlelab/store/config"
)

func homeWithKit(t *testing.T, files map[string]string) store.Paths {
	t.Helper()
	paths, err := store.Under(t.TempDir())
	succeed(t, err)
	for name, text := range files {
		succeed(t, store.WriteFile(filepath.Join(paths.Kits, "style", name), []byte(text)))
	}
	return paths
}

func refuse(t *testing.T, err error, says string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), says) {
		t.Errorf("got %v, want an error with %q", err, says)
	}
}

func TestKitIsSavedWithItsFilesAndComments(t *testing.T) {
	paths := homeWithKit(t, map[string]string{
		"b.md": "Second.\n", "a.md": "First.\n", "notes.txt": "No.",
		"kit.toml": "# Mine.\n[mcp.docs]\ncommand = [\"docs\"]\n[mcp.old]\ncommand = [\"old\"]\n",
	})
	kit, err := config.LoadKit(paths, "style")
	succeed(t, err)
	merged := kit
	merged.Instructions = "All in one."
	refuse(t, config.SaveKit(paths, merged), "several files")

	kit.Files[1].Text, kit.SelfLearning = "Changed.\n", true
	kit.Env = config.Env{"A": {Text: "x"}, "B": {Secret: "token"}}
	kit.MCP = map[string]config.Server{"docs": {URL: "https://host/mcp", Headers: config.Env{"X-Key": {Secret: "token"}}}}
	succeed(t, config.SaveKit(paths, kit))
	kit.Instructions = "First.\n\nChanged."
	if got, err := config.Kits(paths); err != nil || !reflect.DeepEqual(got, []config.Kit{kit}) {
		t.Errorf("got %+v, %v; want %+v", got, err, kit)
	}
	if text, _ := os.ReadFile(filepath.Join(paths.Kits, "style", "kit.toml")); !strings.Contains(string(text), "# Mine.") {
		t.Errorf("the comment is gone from %q", text)
	}
}

func TestMistakesInAKit(t *testing.T) {
	for text, says := range map[string]string{
		"\nself_learning = 1":                       "kit.toml, line 2: self_learning",
		"env.A = { secret = \"\" }":                 "line 1: env.A",
		"env.A = 1":                                 "line 1: env.A",
		"[mcp.a]":                                   "either a command",
		"[mcp.a]\nurl = \"file:///x\"":              "line 2: mcp.a.url",
		"[mcp.\"a b\"]\ncommand = [\"x\"]":          "a server's name",
		"[mcp.a]\nurl = \"http://h\"\nenv.A = \"\"": "takes headers",
	} {
		_, err := config.LoadKit(homeWithKit(t, map[string]string{"kit.toml": text}), "style")
		refuse(t, err, says)
	}
	paths := homeWithKit(t, nil)
	refuse(t, config.SaveKit(paths, config.Kit{Name: "long", Instructions: strings.Repeat("x", config.MaxInstructions+1)}), "limit")
	for _, name := range []string{"", ".", "..", "a/b", "a\nb"} {
		refuse(t, config.SaveKit(paths, config.Kit{Name: name}), "cannot name a kit")
		refuse(t, config.DeleteKit(paths, name), "cannot name a kit")
	}
}

func TestKitOutlastsTheLoadoutThatUsesIt(t *testing.T) {
	paths := homeWithKit(t, nil)
	succeed(t, config.SaveKit(paths, config.Kit{Name: "style", Instructions: "Rhyme."}))
	for _, value := range []config.EnvValue{{Text: "x"}, {Secret: "token"}, {Text: "y"}} {
		loadout := config.Loadout{Harness: "claude", Terminal: true, Kits: []string{"style"}, Env: config.Env{"A": value}}
		succeed(t, config.SaveLoadout(paths, "my poet", loadout))
		if settings, err := config.Load(paths.Settings); err != nil || !reflect.DeepEqual(settings.Loadout["my poet"], loadout) {
			t.Errorf("got %+v, %v; want %+v", settings.Loadout, err, loadout)
		}
	}
	refuse(t, config.DeleteKit(paths, "style"), "my poet")
	succeed(t, config.DeleteLoadout(paths, "my poet"))
	succeed(t, config.DeleteKit(paths, "style"))
	_, err := config.LoadKit(paths, "style")
	refuse(t, err, "no kit is named")
}
