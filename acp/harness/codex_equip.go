package harness

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"battlelab/acp"
	"battlelab/store"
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
	const off = "--config=features.shell_snapshot=false"
	if !slices.ContainsFunc(slices.Collect(maps.Values(f.Env)), f.isSecret) {
		return nil
	}
	if f.terminal {
		f.args = append(f.args, off)
		return nil
	}
	// The adapter's settings take the place of the flag in a conversation, and miss the thread that it starts for a title.
	settings, err := f.env.object("CODEX_CONFIG")
	if err != nil {
		return errors.New("CODEX_CONFIG is not a JSON object; mend or unset it")
	}
	features := map[string]json.RawMessage{}
	maps.Insert(features, acp.Members(settings["features"]))
	features["shell_snapshot"] = json.RawMessage("false")
	if settings["features"], err = json.Marshal(features); err != nil {
		return err
	}
	return cmp.Or(f.setObject("CODEX_CONFIG", settings), codexStartWith(f, off))
}

// codexStartWith has the adapter start Codex with a flag, for which it has no setting.
func codexStartWith(f *fitting, flag string) error {
	var words []string
	for _, word := range append(slices.Clip(f.args), "cli") {
		words = append(words, shellQuoted(word))
	}
	script := fmt.Sprintf("#!/bin/sh\nexport CODEX_PATH=%s\nexec %s \"$@\" %s\n", shellQuoted(f.env.get("CODEX_PATH")), strings.Join(words, " "), flag)
	path := filepath.Join(f.Folder, fmt.Sprintf("codex-%.8x", sha256.Sum256([]byte(script))))
	f.env = append(f.env, "CODEX_PATH="+path)
	if err := store.CreateFile(path, []byte(script)); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return os.Chmod(path, 0o700)
}

func shellQuoted(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
