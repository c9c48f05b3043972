package session

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Directory returns the real, absolute path of a directory that a session could work in.
func Directory(path string) (string, error) {
	dir, err := filepath.Abs(path)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if errors.Is(err, os.ErrNotExist) {
		return "", fmt.Errorf("the directory %s does not exist", path)
	} else if err != nil {
		return "", err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a directory", path)
	}
	return dir, nil
}

// projectOf is the root of the repository that a directory is in, also from one of its worktrees, or else the directory itself.
func projectOf(dir string) string {
	for at := dir; at != filepath.Dir(at); at = filepath.Dir(at) {
		git := filepath.Join(at, ".git")
		info, err := os.Stat(git)
		if err != nil {
			continue
		}
		if info.Mode().IsRegular() {
			link, _ := os.ReadFile(git)
			target := strings.TrimSpace(strings.TrimPrefix(string(link), "gitdir:"))
			if !filepath.IsAbs(target) {
				target = filepath.Join(at, target)
			}
			if repository, _, isWorktree := strings.Cut(target, "/.git/worktrees/"); isWorktree {
				return repository
			}
		}
		return at
	}
	return dir
}
