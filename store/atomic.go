package store

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteFile replaces a file with a private one. A reader, or a crash, finds the old content or the
// new, whole. A symbolic link stays, and the file that it leads to is replaced.
func WriteFile(path string, content []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return publish(path, content, os.Rename)
}

// CreateFile is [WriteFile] for a file that must never be replaced: if it exists, the error is [fs.ErrExist].
func CreateFile(path string, content []byte) error { return publish(path, content, os.Link) }

// KeepAs makes a file private and gives it a second name, which a later [WriteFile] leaves alone.
// If that name is taken, the error is [fs.ErrExist].
func KeepAs(path, backup string) error {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	if err := os.Chmod(path, 0o600); err != nil {
		return err
	}
	switch err := os.Link(path, backup); {
	case err == nil:
		return cmp.Or(flush(backup), flush(filepath.Dir(backup)))
	case errors.Is(err, fs.ErrExist):
		return err
	}
	// The link would cross file systems, or this one has none.
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return publish(backup, content, renameToNew)
}

func renameToNew(from, to string) error {
	if _, err := os.Lstat(to); err == nil {
		return fs.ErrExist
	}
	return os.Rename(from, to)
}

func publish(path string, content []byte, place func(from, to string) error) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(dir, "."+filepath.Base(path)+".*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(content)
	if err := cmp.Or(err, temp.Sync(), temp.Close()); err != nil {
		return err
	}
	if err := place(temp.Name(), path); err != nil {
		return err
	}
	return flush(dir)
}

func flush(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return cmp.Or(file.Sync(), file.Close())
}
