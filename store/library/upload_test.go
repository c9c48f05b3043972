package library

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

const pngHeader = "\x89PNG\r\n\x1a\n"

func TestUploadNames(t *testing.T) {
	l := install(t)
	l.now = func() time.Time { return time.Date(2025, 10, 9, 9, 0, 0, 0, time.Local) }
	for _, tc := range []struct{ name, content, stored string }{
		{"shot.png", pngHeader, "shot.png"},
		{"elsewhere/shot.png", pngHeader, "1-shot.png"},
		{"shot.png", pngHeader, "2-shot.png"},
		{"café \x1b1.JPEG", "\xff\xd8\xff", "caf___1.JPEG"},
		{"really-webp.png", "RIFF....WEBP", "really-webp.webp"},
		{strings.Repeat("x", 250) + ".gif", "GIF89a", strings.Repeat("x", 76) + ".gif"},
	} {
		image, err := l.Upload(tc.name, []byte(tc.content))
		must(t, err)
		if image.Path != filepath.Join(l.paths.Uploads, "20251009-090000-"+tc.stored) || read(t, image.Path) != tc.content {
			t.Errorf("%q was stored as %s", tc.name, image.Path)
		}
		must(t, normaliseImage(&image, l.paths.Uploads))
	}
}

func TestUploadFileMakesAPrivateCopy(t *testing.T) {
	l, source := install(t), "testdata/templates-v3/uploads/20251009-090000-layout.png"
	image, err := l.UploadFile(source)
	must(t, err)
	if image.Name != filepath.Base(source) || read(t, image.Path) != read(t, source) {
		t.Errorf("got %+v", image)
	}
	for path, want := range map[string]os.FileMode{image.Path: 0o600, l.paths.Uploads: 0o700} {
		info, err := os.Stat(path)
		must(t, err)
		if info.Mode().Perm() != want {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
	}
}

func TestUploadRefusals(t *testing.T) {
	l, dir := install(t), t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	for name, content := range map[string]string{"empty.png": "", "text.png": "hello", "picture.txt": pngHeader, "huge.png": pngHeader} {
		write(t, in(name), content)
	}
	must(t, errors.Join(
		os.Truncate(in("huge.png"), maxUpload+1), syscall.Mkfifo(in("fifo.png"), 0o600),
		os.Mkdir(in("folder.png"), 0o700), os.Symlink(os.DevNull, in("device.png")),
	))
	for name, says := range map[string]string{
		"empty.png": "not a PNG", "text.png": "not a PNG", "picture.txt": "not a PNG", "huge.png": "larger than 25 MiB",
		"fifo.png": "not a regular file", "folder.png": "not a regular file", "device.png": "not a regular file", "none.png": "no such file",
	} {
		_, err := l.UploadFile(in(name))
		wantError(t, err, says)
		wantError(t, err, name)
	}
	_, err := l.Upload("huge.png", []byte(read(t, in("huge.png"))))
	wantError(t, err, "larger than 25 MiB")
	if entries, _ := os.ReadDir(l.paths.Uploads); len(entries) > 0 {
		t.Errorf("refusals left %v", entries)
	}
}
