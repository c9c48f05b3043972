package launch

import (
	"os"
	"path/filepath"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/store"
	"battlelab/tui/pane"
	"battlelab/tui/widget/editor"
)

// directory is a field for a path, with completion.
type directory struct {
	*editor.Editor
	paths store.Paths
	base  string
	// folders are the directories in listed.
	listed  string
	folders []string
}

func newDirectory(paths store.Paths, start string) *directory {
	d := &directory{Editor: editor.New(editor.Options{SingleLine: true, Limit: 4096}), paths: paths, base: start}
	d.Reset(paths.Abbreviate(start))
	return d
}

func (d *directory) path() string { return d.paths.Expand(strings.TrimSpace(d.Text()), d.base) }

// split returns the directory that is being typed in, and the start of a name in it.
func (d *directory) split() (parent, start string) {
	parent, start = filepath.Split(d.Text())
	return d.paths.Expand(parent, d.base), start
}

func (d *directory) update(msg tea.Msg) tea.Cmd { return tea.Batch(d.Update(msg), d.list(nil)) }

// list reads the directory that is being typed in, if it has not yet, and then calls next.
func (d *directory) list(next func() tea.Cmd) tea.Cmd {
	parent, _ := d.split()
	if parent == d.listed && next == nil {
		return nil
	}
	return pane.Async(func() ([]string, error) { return foldersIn(parent), nil }, func(folders []string, _ error) tea.Cmd {
		if now, _ := d.split(); now == parent {
			d.listed, d.folders = parent, folders
		}
		if next != nil {
			return next()
		}
		return nil
	})
}

func foldersIn(parent string) (names []string) {
	entries, _ := os.ReadDir(parent) // what cannot be read has no completions
	for _, entry := range entries {
		isDir := entry.IsDir()
		if entry.Type() == os.ModeSymlink {
			info, err := os.Stat(filepath.Join(parent, entry.Name()))
			isDir = err == nil && info.IsDir()
		}
		if isDir {
			names = append(names, entry.Name())
		}
	}
	return names
}

func (d *directory) candidates() (names []string) {
	parent, start := d.split()
	if parent != d.listed {
		return nil
	}
	for _, name := range d.folders {
		if strings.HasPrefix(name, start) && (start != "" || name[0] != '.') {
			names = append(names, name)
		}
	}
	return names
}

// complete adds what all the candidates have in common, as a shell does.
func (d *directory) complete() tea.Cmd {
	names := d.candidates()
	if len(names) == 0 {
		return nil
	}
	common := names[0] + "/"
	for _, name := range names {
		for !strings.HasPrefix(name+"/", common) {
			common = common[:len(common)-1]
		}
	}
	typed, _ := filepath.Split(d.Text())
	d.SetText(typed + strings.ToValidUTF8(common, ""))
	return d.list(nil)
}
