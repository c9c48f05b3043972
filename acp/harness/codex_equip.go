package harness

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

const codexInstructions = "developer_instructions"

var codexOutfitter = outfitter{
	acp: &means{how: "added to its developer instructions"},
	terminal: &means{how: "added to its developer instructions", apply: codexInstruct, taken: func(f *fitting) bool {
		_, plain := codexOwnInstructions(f)
		return !plain
	}},
	guard: codexGuard,
	homes: []string{"CODEX_HOME"},
}

// codexInstruct repeats the user's own instructions, since the flag takes their place.
func codexInstruct(f *fitting) error {
	own, _ := codexOwnInstructions(f)
	setting, err := toml.Marshal(map[string]string{codexInstructions: strings.TrimSpace(own + "\n\n" + f.Instructions)})
	f.args = append(f.args, "--config="+strings.TrimSpace(string(setting)))
	return err
}

// codexOwnInstructions reads the user's config.toml. They are not plain where a profile, a project or the system may give others.
func codexOwnInstructions(f *fitting) (own string, plain bool) {
	home := f.env.folder("CODEX_HOME", ".codex")
	users := filepath.Join(home, "config.toml")
	others := append(glob(home, "*.toml"), glob("/etc/codex", "*.toml")...)
	for dir := f.dir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		others = append(others, filepath.Join(dir, ".codex", "config.toml"))
	}
	mentions := func(path string) int {
		text, _ := os.ReadFile(path) // most are not there
		return bytes.Count(text, []byte(codexInstructions))
	}
	if f.hasArgument(codexInstructions) || slices.ContainsFunc(others, func(path string) bool { return path != users && mentions(path) > 0 }) {
		return "", false
	}
	var settings struct {
		Own      string `toml:"developer_instructions"`
		Profiles map[string]struct {
			Own string `toml:"developer_instructions"`
		} `toml:"profiles"`
	}
	text, _ := os.ReadFile(users)
	plain = toml.Unmarshal(text, &settings) == nil
	for _, profile := range settings.Profiles {
		plain = plain && profile.Own == ""
	}
	return settings.Own, plain
}

// codexGuard switches off the snapshot of the shell, which writes the whole environment to a file.
func codexGuard(f *fitting) error {
	const snapshot, variable = "features.shell_snapshot", "CODEX_CONFIG"
	if !slices.ContainsFunc(slices.Collect(maps.Values(f.Env)), f.isSecret) {
		return nil
	}
	if f.terminal {
		f.args = append(f.args, "--config="+snapshot+"=false")
		return nil
	}
	settings, err := f.env.object(variable)
	if err != nil {
		return fmt.Errorf("%s is not a JSON object; mend or unset it", variable)
	}
	settings[snapshot] = json.RawMessage("false")
	return f.setObject(variable, settings)
}
