package store_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"battlelab/store"
)

func TestReadText(t *testing.T) {
	tests := []struct{ name, content, problem string }{
		{"clean", "é\n", ""},
		{"BOM and CRLF", "\xef\xbb\xbfé\r\n", ""},
		{"UTF-16 little-endian", "\xff\xfe\xe9\x00\r\x00\n\x00", ""},
		{"UTF-16 big-endian", "\xfe\xff\x00\xe9\x00\n", ""},
		{"Latin-1", "\xe9\n", "save it as UTF-8"},
		{"UTF-16 without a BOM", "a\x00\n\x00", "save it as UTF-8"},
		{"too large", "123456789", "limit of 8 bytes"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "file")
			if err := os.WriteFile(path, []byte(test.content), 0o600); err != nil {
				t.Fatal(err)
			}
			got, err := store.ReadText(path, 8)
			if test.problem == "" && (err != nil || got != "é\n") {
				t.Errorf("got %q, %v", got, err)
			}
			if test.problem != "" && (err == nil || !strings.Contains(err.Error(), test.problem)) {
				t.Errorf("error = %v, want %q in it", err, test.problem)
			}
		})
	}
}
