package launch

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/harness"
	"battlelab/acp/session"
	"battlelab/store/registry"
	"battlelab/tui/pane"
)

// choice is what was last launched in a project.
type choice struct {
	Project  string `json:"project"`
	Loadout  string `json:"loadout,omitempty"`
	Harness  string `json:"harness"`
	Terminal bool   `json:"terminal,omitempty"`
	Worktree bool   `json:"worktree,omitempty"`
}

// projectKey names a directory's project without its path, which is text from outside.
func projectKey(dir string) string {
	project, _ := session.ProjectOf(dir) // the path is absolute already
	return fmt.Sprintf("%x", sha256.Sum256([]byte(project)))
}

func (l *launcher) choices() registry.Records[choice] {
	return registry.RecordsOf[choice](l.Sessions.Registry(), "launch_choice")
}

func (l *launcher) recallAll() []choice {
	if _, err := os.Stat(l.Sessions.Paths.State); err != nil {
		return nil // a look must not create the registry
	}
	all, _ := l.choices().All() // without them, the dialog starts at its usual choice
	return all
}

func (l *launcher) remember(spec session.Spec, byChoice, inWorktree bool) error {
	key := projectKey(spec.Dir)
	return l.choices().Put(key, choice{key, l.Sessions.Redactor.Mask(spec.Loadout), spec.Harness, byChoice, inWorktree})
}

// preselect goes to the project's last choice, or else to that of the session on screen. A loadout comes with its own route.
func (l *launcher) preselect() tea.Cmd {
	last := choice{Loadout: l.Loadout, Harness: l.Harness, Terminal: l.Terminal}
	if i := slices.IndexFunc(l.remembered, func(c choice) bool { return c.Project == l.project }); i >= 0 {
		last = l.remembered[i]
	}
	if !l.tree.chosen {
		l.tree.on = last.Worktree
	}
	if l.chosen {
		return tea.Batch(l.describe(), l.readSaved())
	}
	l.terminal = last.Terminal
	for _, fits := range []func(*row) bool{
		func(r *row) bool { return r.isLoadout() && r.spec.Loadout == last.Loadout },
		func(r *row) bool { return !r.isLoadout() && r.ID == last.Harness },
		func(r *row) bool { return !r.isLoadout() && r.problem == nil },
		func(r *row) bool { return !r.isLoadout() && r.ID != harness.Shell }, // someone with no agent yet is shown how to get one
	} {
		if i := slices.IndexFunc(l.rows, fits); i >= 0 {
			l.list.Select(i)
			break
		}
	}
	return tea.Batch(l.inspect(), l.readSaved())
}

// followDirectory makes the selection that of the project being typed, until the user has chosen one.
// Input waits for it, so that Enter never launches the last project's choice by a race.
func (l *launcher) followDirectory() tea.Cmd {
	if l.chosen && l.tree.chosen || len(l.remembered) == 0 {
		return tea.Batch(l.describe(), l.readSaved())
	}
	dir := l.dir.path()
	return pane.Fetch(l.host, func() (string, error) { return projectKey(dir), nil }, func(project string) tea.Cmd {
		l.project = project
		return l.preselect()
	})
}
