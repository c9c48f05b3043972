package config_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"battlelab/store/config"
)

const example = `archive_days = 30
project_roots = ["~/src"] # a comment
folder_exclusions = ["~/src/private"]

[harness.mine]
name = "Mine é"
acp = ["my-agent", "--acp"]
terminal = ["my-agent"]
env = { LOG = "off" }

[loadout.careful]
harness = "claude"
model = "sonnet"
effort = "high"
mode = "default"
kits = ["go-style"]

[keys]
"composer.send" = ["enter", "ctrl+s"]
composer.newline = "ctrl+j"

[keys.app]
quit = []

[ai]
base_url = "http://127.0.0.1:11434/v1"
model = "big"
cheap_model = "small"
api_key_env = "MY_KEY"
`

var exported = cmpopts.IgnoreUnexported(config.Settings{})

func load(t *testing.T, content string) (config.Settings, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile("battlelab.toml", []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return config.Load("battlelab.toml")
}

func TestLoadHoweverTheFileWasSaved(t *testing.T) {
	want := config.Settings{
		ArchiveDays:      30,
		ProjectRoots:     []string{"~/src"},
		FolderExclusions: []string{"~/src/private"},
		Harness: map[string]config.Harness{"mine": {
			Name: "Mine é", ACP: []string{"my-agent", "--acp"}, Terminal: []string{"my-agent"}, Env: map[string]string{"LOG": "off"},
		}},
		Loadout: map[string]config.Loadout{"careful": {
			Harness: "claude", Model: "sonnet", Effort: "high", Mode: "default", Kits: []string{"go-style"},
		}},
		Keys: map[string][]string{"composer.send": {"enter", "ctrl+s"}, "composer.newline": {"ctrl+j"}, "app.quit": {}},
		AI:   config.AI{BaseURL: "http://127.0.0.1:11434/v1", Model: "big", CheapModel: "small", APIKeyEnv: "MY_KEY"},
	}
	crlf := strings.ReplaceAll(example, "\n", "\r\n")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{"clean": example, "BOM and CRLF": "\uFEFF" + crlf, "UTF-16": wide} {
		got, err := load(t, content)
		if diff := cmp.Diff(want, got, exported); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestMissingFileGivesDefaults(t *testing.T) {
	got, err := config.Load(filepath.Join(t.TempDir(), "none.toml"))
	if diff := cmp.Diff(config.Settings{ArchiveDays: 14}, got, exported); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestMistakes(t *testing.T) {
	for content, want := range map[string]string{
		"[ai]\nmodel = big":                          "line 2: ai.model: not valid TOML",
		"\n[ai\n":                                    "line 2: not valid TOML",
		"[ai]\nmodel = 'a'\nmodel = 'b'":             "line 3: ai.model: not valid TOML",
		"archive_days = '14'":                        "line 1: archive_days: must be a whole number",
		"archive_days = -1":                          "line 1: archive_days: must be a whole number",
		"project_roots = [\n'a',\n2]":                "line 1: project_roots: must be a list",
		"zebra = 1\napple = 2":                       "line 1: zebra: unknown key; the keys here are ai, archive_days,",
		"# é\n\n[harnes.x]\nacp = ['x']":             "line 3: harnes: unknown key",
		"[loadout.x]\nharnes = 'claude'":             "line 2: loadout.x.harnes: unknown key",
		"\n[loadout.x]\nmodel = 'm'":                 "line 2: loadout.x: a loadout needs a harness",
		"[[loadout.x]]\nharness = 'claude'":          "line 1: loadout.x: belongs in a table with a name",
		"[harness]\nacp = ['x']":                     "line 2: harness.acp: belongs in a table with a name",
		"harness = 'claude'":                         "line 1: harness: must be a table",
		"[harness.x]\nacp = []":                      "line 2: harness.x.acp: the command is empty",
		"[harness.x]\nterminal = 'x --tui'":          "line 2: harness.x.terminal: must be a list of a program",
		"[harness.'a.b']\n\nenv = { PORT = 80 }":     "line 3: harness.a.b.env.PORT: must be text in quotes",
		"[harness.x.env]\n'A=B' = 'c'":               "line 2: harness.x.env.A=B: is not a possible name",
		"[keys]\ncomposer.send = 1":                  "line 2: keys.composer.send: must be a key in quotes",
		"[keys]\n'a.b' = 'x'\na.b = 'y'":             "line 2: keys.a.b: this action is given keys twice",
		"[ai]\nharness = 'claude'\nbase_url = 'url'": "line 1: ai: set either harness or base_url",
	} {
		if _, err := load(t, content); err == nil || !strings.HasPrefix(err.Error(), "battlelab.toml, "+want) {
			t.Errorf("%q: error = %v, want %s", content, err, want)
		}
	}
}

func TestMistakeFoundLater(t *testing.T) {
	settings, err := load(t, example)
	if err != nil {
		t.Fatal(err)
	}
	cause := errors.New("no such thing")
	for key, where := range map[string]string{
		"loadout.careful.harness": ", line 12",
		"keys.composer.send":      ", line 19",
		"keys.app.quit":           ", line 23",
		"ai.harness":              ", line 25",
		"absent":                  "",
	} {
		err := settings.Mistake(key, cause)
		if want := "battlelab.toml" + where + ": " + key + ": no such thing"; err.Error() != want || !errors.Is(err, cause) {
			t.Errorf("got %q, want %q", err, want)
		}
	}
}
