// Package bundle moves a library to another home in one file.
//
// The file is a zip archive: library.json holds the templates, variables and collections, and images/
// the pictures, each named by its SHA-256. Secrets, if asked for, are in library.json, sealed under a
// passphrase. Nothing in it depends on a home, a key or a record's id.
package bundle

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"battlelab/store/library"
)

const (
	version      = 1
	manifestName = "library.json"

	// These bound what a small archive can unpack to.
	maxManifest = 128 << 20
	maxPictures = 2 << 30
	maxPicture  = 25 << 20
	maxRecords  = 1000
)

type manifest struct {
	Version     int          `json:"battlelab_library"`
	Templates   []template   `json:"templates"`
	Variables   []variable   `json:"variables"`
	Collections []collection `json:"collections"`
	Secrets     []byte       `json:"sealed_secrets,omitempty"`
}

type template struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Tags        []string        `json:"tags"`
	Body        string          `json:"body"`
	Fields      []library.Field `json:"fields"`
	Pictures    []picture       `json:"images"`
}

type picture struct {
	Name  string `json:"name"`
	Entry string `json:"entry"`
}

// variable has no value if it is unset, or a secret.
type variable struct {
	Name       string             `json:"name"`
	Kind       library.Kind       `json:"kind"`
	Definition library.Definition `json:"definition"`
	Value      string             `json:"value,omitempty"`
}

type collection struct {
	Name      string   `json:"name"`
	Variables []string `json:"variables"`
}

// readPicture returns an upload's bytes, and its name in an archive.
func readPicture(path string) (data []byte, entry string, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, "", err
	}
	defer file.Close()
	if data, err = io.ReadAll(io.LimitReader(file, maxPicture+1)); len(data) > maxPicture {
		err = fmt.Errorf("%s is larger than %d MiB", path, maxPicture>>20)
	}
	return data, fmt.Sprintf("images/%x%s", sha256.Sum256(data), strings.ToLower(filepath.Ext(path))), err
}
