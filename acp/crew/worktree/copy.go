package worktree

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// copyIn copies what the patterns match, and lists the files and whole folders that it made.
// What is checked out is never replaced, and no link leads a write out of the worktree.
func copyIn(ctx context.Context, from, to string, patterns []string) (copied []string, err error) {
	root, err := os.OpenRoot(to)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	source := os.DirFS(from)
	visit := func(path string, entry fs.DirEntry, err error) error {
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		if path == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		if _, err := root.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if !covers(copied, path) {
			copied = append(copied, path)
		}
		return copyOne(root, from, path, entry)
	}
	for _, pattern := range patterns {
		matches, err := fs.Glob(source, filepath.Clean(pattern))
		if err != nil {
			return nil, err
		}
		for _, match := range matches {
			if err := fs.WalkDir(source, match, visit); err != nil {
				return nil, err
			}
		}
	}
	return copied, nil
}

func covers(places []string, path string) bool {
	return slices.ContainsFunc(places, func(place string) bool { return within(path, place) })
}

func copyOne(root *os.Root, from, path string, entry fs.DirEntry) error {
	info, err := entry.Info()
	if err = errors.Join(err, root.MkdirAll(filepath.Dir(path), 0o777)); err != nil {
		return err
	}
	switch {
	case info.IsDir():
		return root.Mkdir(path, info.Mode().Perm()|0o700)
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(filepath.Join(from, path))
		if err != nil {
			return err
		}
		return root.Symlink(target, path)
	case !info.Mode().IsRegular():
		return nil
	}
	in, err := os.Open(filepath.Join(from, path))
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := root.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close())
}
