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
	"battlelab/store/library"
	"battlelab/vault"
)

// The sample project's Go files end in .txt here, to keep them out of this module's build.
//
//go:embed all:sample
var sample embed.FS

// Seed fills a throw-away home with a sample project, templates and variables, and returns the
// project's folder. It fails rather than overwrite a file, in case paths leads to a real library.
func Seed(paths store.Paths) (project string, err error) {
	project = filepath.Join(paths.Home, "shop")
	shared := map[string]string{"sample/templates.json": paths.Templates, "sample/template-variables.json": paths.Variables}
	err = fs.WalkDir(sample, "sample", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if inProject, ok := strings.CutPrefix(name, "sample/shop/"); ok {
			return extract(name, filepath.Join(project, strings.TrimSuffix(inProject, ".txt")))
		}
		return extract(name, shared[name])
	})
	if err == nil {
		err = seedSecret(library.Open(paths))
	}
	if err != nil {
		return "", fmt.Errorf("setting up the demo: %w", err)
	}
	return project, nil
}

// seedSecret goes through the library, since each demo seals its secret under a key of its own.
func seedSecret(lib *library.Library) error {
	token := vault.NewSecret("made-up-deploy-token")
	if _, err := lib.SaveVariable(library.VariableEdit{Name: "deploy_token", Kind: library.KindSecret, Secret: &token}); err != nil {
		return err
	}
	_, err := lib.SaveTemplate(library.Template{
		Name: "Deploy with secrets", Description: "The agent repeats what it gets, and you see only masks", Tags: []string{"ops"},
		Body: "Deploy with the token {{deploy_token}} and the one-time code {{code}}.",
		Fields: []library.Field{
			{Name: "deploy_token", Label: "Deploy token", Source: library.FromLibrary, Kind: library.KindSecret},
			{Name: "code", Label: "One-time code", Source: library.FromTemplate, Kind: library.KindSecret, Required: true},
		},
	})
	return err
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
