package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func wantErr(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("error = %v, want %v", err, want)
	}
}

func wantPrivateFile(t *testing.T, path, want string) {
	t.Helper()
	content, err := os.ReadFile(path)
	wantErr(t, err, nil)
	info, err := os.Lstat(path)
	wantErr(t, err, nil)
	if string(content) != want || info.Mode() != 0o600 {
		t.Errorf("%s holds %q with the mode %v, want %q", path, content, info.Mode(), want)
	}
}

func TestCreateFileNeverReplaces(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "key")
	wantErr(t, CreateFile(path, []byte("first")), nil)
	wantErr(t, CreateFile(path, []byte("second")), fs.ErrExist)
	wantPrivateFile(t, path, "first")
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestALinkedFileIsKeptAndReplacedThroughItsLink(t *testing.T) {
	dir := t.TempDir()
	target, link, backup := filepath.Join(dir, "target"), filepath.Join(dir, "link"), filepath.Join(dir, "backup")
	wantErr(t, os.WriteFile(target, []byte("old"), 0o644), nil)
	wantErr(t, os.Symlink(target, link), nil)
	wantErr(t, KeepAs(link, backup), nil)
	wantErr(t, WriteFile(link, []byte("new")), nil)
	wantErr(t, KeepAs(link, backup), fs.ErrExist)
	wantPrivateFile(t, backup, "old")
	wantPrivateFile(t, target, "new")
}

func TestALockIsExclusiveUntilClosed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "locks", "a.lock")
	first, err := Lock(path, Forever)
	wantErr(t, err, nil)
	_, err = Lock(path, 10*time.Millisecond)
	wantErr(t, err, ErrBusy)
	wantErr(t, first.Close(), nil)
	second, err := Lock(path, time.Minute)
	wantErr(t, err, nil)
	wantErr(t, second.Close(), nil)
	wantPrivateFile(t, path, "")
}
