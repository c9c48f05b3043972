package config

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"battlelab/store"
)

//go:embed workflows/*.toml
var builtInWorkflows embed.FS

// A Workflow is ordered phases of members, read from a file of its name. Runs store it as JSON.
type Workflow struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	BuiltIn     bool   `json:"built_in"`
	// Parallel is the most members that work at once.
	Parallel int     `json:"parallel"`
	Inputs   []Input `json:"inputs"`
	Phases   []Phase `json:"phases"`

	source source
}

// An Input is a value that the user gives at the start.
type Input struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Default     string `json:"default"`
	// Required is set if the file gives no default.
	Required bool `json:"required"`
	// Loadout is set if a member takes its loadout from this input.
	Loadout bool `json:"loadout"`
}

// A Phase is members that run side by side.
type Phase struct {
	Name    string   `json:"name"`
	Members []Member `json:"members"`
}

// A Member is one message to one new session.
type Member struct {
	// Name is also the slot for its answer.
	Name    string `json:"name"`
	Loadout string `json:"loadout"`
	Prompt  string `json:"prompt"`
	// Worktree names the member in whose worktree it works: itself, an earlier one, or "" for none.
	Worktree string `json:"worktree,omitempty"`

	key string
}

// Mistake reports err at one of a member's keys, with its line if the workflow was read from its file.
func (w Workflow) Mistake(m Member, key string, err error) error {
	if m.key == "" {
		return fmt.Errorf("%s: %w", m.Name, err)
	}
	return w.source.mistake(join(m.key, key), err)
}

// workflowFiles gives each workflow's path, or "" for a built-in one that no file replaces.
func workflowFiles(paths store.Paths) (map[string]string, error) {
	files := map[string]string{}
	builtIn, _ := builtInWorkflows.ReadDir("workflows") // it is embedded
	for _, entry := range builtIn {
		files[strings.TrimSuffix(entry.Name(), ".toml")] = ""
	}
	entries, err := os.ReadDir(paths.Workflows)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("reading the workflows: %w", err)
	}
	for _, entry := range entries {
		if ext := filepath.Ext(entry.Name()); strings.EqualFold(ext, ".toml") && !entry.IsDir() && !hidden(entry.Name()) {
			files[strings.TrimSuffix(entry.Name(), ext)] = filepath.Join(paths.Workflows, entry.Name())
		}
	}
	return files, nil
}

// A ListedWorkflow has only its name if there is a Problem.
type ListedWorkflow struct {
	Workflow
	Problem error
}

// Workflows reads every workflow, in name order.
func Workflows(paths store.Paths) (all []ListedWorkflow, err error) {
	files, err := workflowFiles(paths)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		w, problem := readWorkflow(name, files[name])
		all = append(all, ListedWorkflow{w, problem})
	}
	return all, err
}

// LoadWorkflow reads one workflow.
func LoadWorkflow(paths store.Paths, name string) (Workflow, error) {
	files, err := workflowFiles(paths)
	if err != nil {
		return Workflow{}, err
	}
	path, found := files[name]
	if !found {
		return Workflow{}, fmt.Errorf("no workflow is named %q; choose from %s, or add its file to %s",
			name, strings.Join(slices.Sorted(maps.Keys(files)), ", "), paths.Abbreviate(paths.Workflows))
	}
	return readWorkflow(name, path)
}

func readWorkflow(name, path string) (Workflow, error) {
	w := Workflow{Name: name, BuiltIn: path == "", Parallel: defaultParallel}
	text, err := workflowText(name, path)
	if w.BuiltIn {
		path = "the built-in workflow " + name
	}
	if err == nil {
		w.source = source{path: path, lines: locateNumbered(text)}
		err = decode(text, w.source, w.read)
	}
	if err != nil {
		return Workflow{Name: name}, err
	}
	return w, nil
}

func workflowText(name, path string) (string, error) {
	if path != "" {
		return store.ReadText(path, maxFileSize)
	}
	text, err := builtInWorkflows.ReadFile("workflows/" + name + ".toml")
	return string(text), err
}
