package demo

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"battlelab/store"
)

// The sample project's Go files end in .txt here, to keep them out of this module's build.
//
//go:embed sample
var sample embed.FS

// Seed fills a throw-away home with a sample project, templates and variables, and returns the
// project's folder. It fails rather than overwrite a file, in case paths leads to a real library.
func Seed(paths store.Paths) (project string, err error) {
	project = filepath.Join(paths.Home, "shop")
	library := map[string]string{"sample/templates.json": paths.Templates, "sample/template-variables.json": paths.Variables}
	err = fs.WalkDir(sample, "sample", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if inProject, ok := strings.CutPrefix(name, "sample/shop/"); ok {
			return extract(name, filepath.Join(project, strings.TrimSuffix(inProject, ".txt")))
		}
		return extract(name, library[name])
	})
	if err != nil {
		return "", fmt.Errorf("setting up the demo: %w", err)
	}
	return project, nil
}

func extract(name, path string) error {
	data, err := sample.ReadFile(name)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}
