package config

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"battlelab/store"
)

// SaveKit creates or changes a kit, and removes no file. Changed Instructions go to its one Markdown file.
// A kit that has several is changed through Files.
func SaveKit(paths store.Paths, kit Kit) error {
	old, err := LoadKit(paths, kit.Name)
	if err != nil && !errors.Is(err, ErrNoKit) {
		return fmt.Errorf("nothing was saved: %w", err)
	}
	files, err := kit.filesOver(old)
	if err != nil {
		return fmt.Errorf("the kit %s was not saved: %w", kit.Name, err)
	}
	dir := filepath.Join(paths.Kits, kit.Name)
	path := filepath.Join(dir, kitFile)
	if err := Edit(paths, path, func(text string) error { return new(Kit).parse(path, text) }, kit.changes(old)...); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	for _, file := range files {
		if !slices.Contains(old.Files, file) {
			if err := store.WriteFile(filepath.Join(dir, file.Name), []byte(file.Text)); err != nil {
				return err
			}
		}
	}
	return nil
}

// filesOver gives the files that the kit will have once it is saved over old.
func (k Kit) filesOver(old Kit) ([]KitFile, error) {
	files := slices.Clone(k.Files)
	if text := strings.TrimSpace(k.Instructions); text != old.Instructions && (len(files) == 0 || text != joined(files)) {
		if len(old.Files) > 1 {
			return nil, errors.New("its instructions are in several files; edit them one at a time")
		}
		files = []KitFile{{"instructions.md", text + "\n"}}
		if len(old.Files) == 1 {
			files[0].Name = old.Files[0].Name
		}
	}
	for _, kept := range old.Files {
		if !slices.ContainsFunc(files, func(f KitFile) bool { return f.Name == kept.Name }) {
			files = append(files, kept)
		}
	}
	return files, checkKitFiles(files)
}

func (k Kit) changes(old Kit) []Change {
	changes := []Change{Set(k.Env.value(), "env")}
	if k.SelfLearning != old.SelfLearning {
		changes = slices.Insert(changes, 0, Set(Bool(k.SelfLearning), "self_learning"))
	}
	for _, name := range slices.Sorted(maps.Keys(k.MCP)) {
		changes = append(changes, k.MCP[name].changes(name)...)
	}
	for name := range old.MCP {
		if _, kept := k.MCP[name]; !kept {
			changes = append(changes, Remove("mcp", name))
		}
	}
	return changes
}

// DeleteKit removes a kit's folder, or only the link if it is one. A kit that a loadout names is refused.
func DeleteKit(paths store.Paths, name string) error {
	if err := CheckKitName(name); err != nil {
		return err
	}
	settings, err := Load(paths.Settings)
	if err != nil {
		return err
	}
	for _, loadout := range slices.Sorted(maps.Keys(settings.Loadout)) {
		if slices.Contains(settings.Loadout[loadout].Kits, name) {
			return fmt.Errorf("the loadout %s uses the kit %s; take it out there first", loadout, name)
		}
	}
	return os.RemoveAll(filepath.Join(paths.Kits, name))
}
