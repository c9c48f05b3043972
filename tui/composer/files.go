package composer

import (
	"context"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/tui/pane"
)

const (
	// staleAfter is how old a listing may be before the next @ lists the folder again.
	staleAfter  = 5 * time.Second
	listingTime = 10 * time.Second
	walkedFiles = 200_000
)

// Files remembers the files of the folders in which @ was used. Only the event loop may use it.
type Files struct {
	folders map[string]*folder
}

type folder struct {
	index  index
	listed time.Time
	// waiting is set while a listing runs, and is called when it ends. Only the last to ask can have the focus.
	waiting func() tea.Cmd
}

// NewFiles returns a Files that has listed nothing yet.
func NewFiles() *Files { return &Files{folders: map[string]*folder{}} }

// refresh lists a folder if that is due, and then calls loaded. The old listing serves meanwhile.
func (f *Files) refresh(dir string, loaded func() tea.Cmd) tea.Cmd {
	if f.folders[dir] == nil {
		f.folders[dir] = &folder{}
	}
	known := f.folders[dir]
	if time.Since(known.listed) < staleAfter {
		return nil
	}
	running := known.waiting != nil
	if known.waiting = loaded; running {
		return nil
	}
	list := func() (index, error) { return newIndex(listFiles(dir)), nil }
	return pane.Async(list, func(listing index, _ error) tea.Cmd {
		waiting := known.waiting
		*known = folder{index: listing, listed: time.Now()}
		return waiting()
	})
}

func (f *Files) choices(dir, typed string) []choice {
	var choices []choice
	for _, name := range f.folders[dir].index.search(typed) {
		written := name
		if strings.ContainsAny(name, " \t\n") {
			written = `"` + name + `"`
		}
		choices = append(choices, choice{insert: "@" + written + " ", label: label(name)})
	}
	return choices
}

func listFiles(dir string) []string {
	ctx, cancel := context.WithTimeout(context.Background(), listingTime)
	defer cancel()
	// A repository's own settings may name a file monitor, which is a program that git would run.
	git := exec.CommandContext(ctx, "git", "-c", "core.fsmonitor=false", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	git.Dir = dir
	if listed, err := git.Output(); err == nil && len(listed) > 0 {
		return strings.Split(strings.TrimSuffix(string(listed), "\x00"), "\x00")
	}
	return walkFiles(dir, walkedFiles, time.Now().Add(listingTime/5))
}

// walkFiles goes breadth first, so that it is the deepest files that a bound leaves out.
func walkFiles(dir string, most int, deadline time.Time) []string {
	var names []string
	for queue := []string{"."}; len(queue) > 0 && len(names) < most && time.Now().Before(deadline); queue = queue[1:] {
		entries, _ := os.ReadDir(filepath.Join(dir, queue[0])) // A folder that cannot be read offers nothing.
		for _, entry := range entries {
			name := path.Join(queue[0], entry.Name())
			if !entry.IsDir() {
				names = append(names, name)
			} else if !strings.HasPrefix(entry.Name(), ".") && entry.Name() != "node_modules" {
				queue = append(queue, name)
			}
		}
	}
	return names[:min(len(names), most)]
}
