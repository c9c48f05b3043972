package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// draft is git with a copy of a checkout's index, which also names the new files. The user's index is only read.
type draft struct {
	git
	scratch string
	// nested is the new folders that are repositories of their own, and copies the copied files that git does not ignore.
	// Neither is in the index.
	nested, copies []string
}

func newDraft(ctx context.Context, g git, copied []string) (*draft, error) {
	folder, err := g.folder(ctx)
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "battlelab-index-")
	if err != nil {
		return nil, err
	}
	index := filepath.Join(scratch, "index")
	d := &draft{git: g.with("GIT_INDEX_FILE=" + index), scratch: scratch}
	if err = copyIndex(filepath.Join(folder, "index"), index); err == nil {
		err = cmp.Or(d.uncover(ctx), d.nameNewFiles(ctx, copied))
	}
	if err != nil {
		d.close()
		return nil, err
	}
	return d, nil
}

// copyIndex keeps the time, by which git knows that a file changed too soon after it for its own time to tell.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, content, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// uncover has git look at the files that it was told to assume unchanged, unless they are absent, as in a sparse checkout.
func (d *draft) uncover(ctx context.Context) error {
	entries, err := d.list(ctx, "ls-files", "-z", "-v")
	var paths strings.Builder
	for _, entry := range entries {
		if tag, path, _ := strings.Cut(entry, " "); strings.ContainsAny(tag, "hsS") {
			if _, err := os.Lstat(filepath.Join(d.dir, path)); err == nil {
				paths.WriteString(path + "\x00")
			}
		}
	}
	for _, flag := range []string{"--no-assume-unchanged", "--no-skip-worktree"} {
		if err == nil && paths.Len() > 0 {
			_, err = d.fed(paths.String()).run(ctx, "update-index", flag, "-z", "--stdin")
		}
	}
	return err
}

// nameNewFiles enters each as empty and stale, so that git reads it from the checkout and stores nothing.
func (d *draft) nameNewFiles(ctx context.Context, copied []string) error {
	paths, err := d.list(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil || len(paths) == 0 {
		return err
	}
	empty, err := d.line(ctx, "hash-object", "--stdin")
	if err != nil {
		return err
	}
	var entries strings.Builder
	for _, path := range paths {
		switch {
		case covers(copied, path):
			d.copies = append(d.copies, path)
		case strings.HasSuffix(path, "/"):
			d.nested = append(d.nested, path)
		default:
			fmt.Fprintf(&entries, "100644 %s\t%s\x00", empty, path)
		}
	}
	_, err = d.fed(entries.String()).run(ctx, "update-index", "-z", "--index-info")
	return err
}

// tree stores the checkout as it is now.
func (d *draft) tree(ctx context.Context) (string, error) {
	if _, err := d.run(ctx, "add", "--update", "--sparse"); err != nil {
		return "", err
	}
	return d.line(ctx, "write-tree")
}

func (d *draft) close() { _ = os.RemoveAll(d.scratch) } // at worst, a list of names stays in the temporary folder
