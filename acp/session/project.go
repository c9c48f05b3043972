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
	switch {
	case errors.Is(err, os.ErrNotExist) && path == ".":
		return "", errors.New("the current directory has been deleted; change to another one")
	case errors.Is(err, os.ErrNotExist):
		return "", fmt.Errorf("the directory %s does not exist", path)
	case err != nil:
		return "", err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a directory", path)
	}
	return dir, nil
}

// projectOf is the root of the repository that a directory is in, also from one of its worktrees, or else the directory itself.
func projectOf(dir string) string {
	top, linked := checkoutOf(dir)
	if repository, _, isWorktree := strings.Cut(linked, "/.git/worktrees/"); isWorktree {
		return repository
	}
	return top
}

// worktreeBranch is the branch of the linked worktree that a directory is in, or "".
func worktreeBranch(dir string) string {
	if _, linked := checkoutOf(dir); filepath.Base(filepath.Dir(linked)) == "worktrees" {
		head, _ := os.ReadFile(filepath.Join(linked, "HEAD"))
		if branch, named := strings.CutPrefix(string(head), "ref: refs/heads/"); named {
			return firstLine(branch)
		}
	}
	return ""
}

// checkoutOf is the top of the checkout that a directory is in, or else the directory, and where its .git leads if that is a file.
func checkoutOf(dir string) (top, linked string) {
	for at := dir; at != filepath.Dir(at); at = filepath.Dir(at) {
		git := filepath.Join(at, ".git")
		info, err := os.Stat(git)
		if err != nil {
			continue
		}
		if info.Mode().IsRegular() {
			link, _ := os.ReadFile(git)
			if linked = strings.TrimSpace(strings.TrimPrefix(string(link), "gitdir:")); !filepath.IsAbs(linked) {
				linked = filepath.Join(at, linked)
			}
		}
		return at, linked
	}
	return dir, ""
}
