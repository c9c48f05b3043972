package thumbnail

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"battlelab/tui/pane/panetest"
)

// flag is white above black.
func flag(t testing.TB, width, height int, encode func(io.Writer, image.Image) error) []byte {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(picture, picture.Rect, image.NewUniform(color.Black), image.Point{}, draw.Src)
	draw.Draw(picture, image.Rect(0, 0, width, height/2), image.NewUniform(color.White), image.Point{}, draw.Src)
	var encoded bytes.Buffer
	if err := encode(&encoded, picture); err != nil {
		t.Fatal(err)
	}
	return encoded.Bytes()
}

func asJPEG(w io.Writer, m image.Image) error { return jpeg.Encode(w, m, nil) }

func asGIF(w io.Writer, m image.Image) error { return gif.Encode(w, m, nil) }

func write(t testing.TB, content []byte) string {
	path := filepath.Join(t.TempDir(), "picture")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func fetched(t testing.TB, path string) *Cache {
	c := New(func() []string { return []string{path} })
	panetest.New(t).Run(c.Fetch())
	return c
}

func TestWhatEachFileShows(t *testing.T) {
	t.Setenv("NO_COLOR", "1")
	greyWebP, _ := base64.StdEncoding.DecodeString("UklGRiIAAABXRUJQVlA4IBYAAAAwAQCdASoBAAEADsD+JaQAA3AAAAAA")
	huge := flag(t, 2, 2, asGIF)
	copy(huge[len("GIF89a"):], "\xff\xff\xff\xff")
	for name, c := range map[string]struct{ path, want string }{
		"png":       {write(t, flag(t, 400, 400, png.Encode)), "  ████  |  ░░░░  "},
		"jpeg":      {write(t, flag(t, 400, 400, asJPEG)), "  ████  |  ░░░░  "},
		"gif":       {write(t, flag(t, 400, 200, asGIF)), "████████|░░░░░░░░"},
		"webp":      {write(t, greyWebP), "  ▓▓▓▓  |  ▓▓▓▓  "},
		"a sliver":  {write(t, flag(t, 2, 4000, png.Encode)), "   █    |   ░    "},
		"huge":      {write(t, huge), "too     |large to"},
		"cut short": {write(t, flag(t, 400, 400, png.Encode)[:100]), "no      |preview "},
		"a folder":  {t.TempDir(), "no      |preview "},
		"deleted":   {filepath.Join(t.TempDir(), "gone.png"), "image   |missing "},
	} {
		if got := ansi.Strip(strings.Join(fetched(t, c.path).View(c.path, 8, 2), "|")); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAColourTerminalGetsHalfBlocks(t *testing.T) {
	t.Setenv("NO_COLOR", "")
	t.Setenv("TERM", "xterm-256color")
	path := write(t, flag(t, 400, 400, png.Encode))
	lines := fetched(t, path).View(path, 8, 4)
	if ansi.Strip(lines[0]) != "▀▀▀▀▀▀▀▀" || !strings.Contains(lines[0], "38;2;255;255;255") || !strings.Contains(lines[3], "48;2;0;0;0") {
		t.Errorf("want white above black, got %q", lines)
	}
}

func TestWhatScrolledAwayIsNotDecodedOrKept(t *testing.T) {
	dir := t.TempDir()
	visible := []string{filepath.Join(dir, "first"), filepath.Join(dir, "passed")}
	c := New(func() []string { return visible })
	decoding := c.Fetch()
	if c.Fetch() != nil {
		t.Fatal("two files are decoded at once")
	}
	visible = nil
	if panetest.New(t).Run(decoding); len(c.kept) != 1 {
		t.Fatalf("%d files were read, want only the first", len(c.kept))
	}
	for i := range 3 * mostKept {
		visible = []string{filepath.Join(dir, fmt.Sprint(i))}
		if panetest.New(t).Run(c.Fetch()); len(c.kept) > mostKept || c.kept[visible[0]] == nil {
			t.Fatalf("after %d files the cache holds %d", i, len(c.kept))
		}
	}
}

func BenchmarkReadPhotograph(b *testing.B) {
	path := write(b, flag(b, 4000, 3000, asJPEG))
	for b.Loop() {
		if _, err := read(path); err != nil {
			b.Fatal(err)
		}
	}
}
