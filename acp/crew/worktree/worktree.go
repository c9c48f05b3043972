// Package worktree gives a session a git worktree and branch of its own, reads what has changed in any checkout,
// and merges the work back. It drives the git program.
//
// [Merge] either succeeds or changes neither side, and [Remove] loses no work unless it is forced.
// The text of its errors is safe to show.
package worktree

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"battlelab/acp/session"
	"battlelab/store"
	"battlelab/store/registry"
)

// Worktree is a checkout that battlelab made.
type Worktree struct {
	ID string `json:"id"`
	// Root is its top, and Dir the subdirectory that matches the one it was made from.
	Root string `json:"root"`
	Dir  string `json:"dir"`
	// Branch is its own, and is safe to show. Base is the commit that it began at.
	Branch string `json:"branch"`
	Base   string `json:"base"`
	// Repository is the top of the checkout that it came from, and Target the branch that was checked out there, if any.
	Repository string `json:"repository"`
	Target     string `json:"target"`
	Project    string `json:"project"`
	// GitDir is the repository's shared folder, which outlasts any one checkout.
	GitDir string `json:"git_dir"`
	// Copied is the files and folders that were copied in, from Root.
	Copied  []string  `json:"copied,omitempty"`
	Created time.Time `json:"created"`
}

// Gone reports whether its folder has been deleted.
func (w Worktree) Gone() bool {
	_, err := os.Stat(w.Root)
	return errors.Is(err, os.ErrNotExist)
}

// Holds reports whether a real, absolute path is in the worktree.
func (w Worktree) Holds(dir string) bool { return w.Root != "" && within(dir, w.Root) }

func within(path, folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") }

func records(sessions *session.Manager) registry.Records[Worktree] {
	return registry.RecordsOf[Worktree](sessions.Registry(), "worktree")
}

func home(sessions *session.Manager) string { return filepath.Join(sessions.Paths.State, "worktrees") }

// All lists the worktrees, oldest first.
func All(sessions *session.Manager) ([]Worktree, error) { return records(sessions).All() }

// Of finds the worktree that a directory is in.
func Of(sessions *session.Manager, dir string) (Worktree, bool, error) {
	if resolved, err := session.Directory(dir); err == nil {
		dir = resolved
	}
	all, err := All(sessions)
	for _, w := range all {
		if w.Holds(dir) {
			return w, true, nil
		}
	}
	return Worktree{}, false, err
}

// Head is the commit that is checked out in a directory.
func Head(ctx context.Context, sessions *session.Manager, dir string) (string, error) {
	g, err := checkoutOf(ctx, sessions, dir)
	if err != nil {
		return "", err
	}
	commit, err := g.commit(ctx, "HEAD")
	if err == nil && commit == "" {
		err = errNoCommit
	}
	return commit, err
}

var errNoCommit = errors.New("the repository has no commit for a worktree to start from; make one first")

// open is git in the worktree. Without its link, git would go on to any repository above the state folder.
func (w Worktree) open(sessions *session.Manager) (git, error) {
	if _, err := os.Stat(filepath.Join(w.Root, ".git")); err != nil || w.Root == "" {
		return git{}, fmt.Errorf("the worktree of %s is gone, or has lost its link to the repository", w.Branch)
	}
	return gitIn(sessions, w.Root), nil
}

// lock keeps other goroutines and windows from adding, merging or removing: git does not guard its list of worktrees.
func lock(ctx context.Context, sessions *session.Manager) (io.Closer, error) {
	if err := os.MkdirAll(home(sessions), 0o700); err != nil {
		return nil, err
	}
	for ctx.Err() == nil {
		if held, err := store.Lock(home(sessions)+".lock", 100*time.Millisecond); !errors.Is(err, store.ErrBusy) {
			return held, err
		}
	}
	return nil, context.Cause(ctx)
}
