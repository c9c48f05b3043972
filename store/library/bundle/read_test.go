package bundle

import (
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// archive has a manifest, and an entry "big" that claims a size it does not have.
func archive(t *testing.T, manifest string) []byte {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	entry, err := w.Create(manifestName)
	if err != nil {
		t.Fatal(err)
	}
	_, err = entry.Write([]byte(manifest))
	_, bigErr := w.CreateRaw(&zip.FileHeader{Name: "big", UncompressedSize64: maxPicture + 1})
	if err := errors.Join(err, bigErr, w.Close()); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func TestOpenRefuses(t *testing.T) {
	withImage := func(entry string) []byte {
		return archive(t, `{"battlelab_library": 1, "templates": [{"images": [{"entry": "`+entry+`"}]}]}`)
	}
	for says, content := range map[string][]byte{
		"not a whole library export": archive(t, "{}")[:50],
		"update battlelab":           archive(t, `{"battlelab_library": 2, "templates": "another form"}`),
		"no version":                 archive(t, "{}"),
		"damaged":                    archive(t, `{"battlelab_library": 1, "templates": 3}`),
		"more than 1000 records":     archive(t, `{"battlelab_library": 1, "variables": [{}`+strings.Repeat(",{}", maxRecords)+`]}`),
		"larger than 25 MiB":         withImage("big"),
		"does not exist":             withImage("images/none.png"),
	} {
		path := filepath.Join(t.TempDir(), "library.zip")
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Open(path); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}
