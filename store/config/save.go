package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"battlelab/store"
)

const lockPatience = 5 * time.Second

// Save makes changes to battlelab.toml, as [Edit] does.
func Save(paths store.Paths, changes ...Change) error {
	return Edit(paths, paths.Settings, func(text string) error {
		_, err := parse(paths.Settings, text)
		return err
	}, changes...)
}

// Edit makes all of the changes to a TOML file, which need not exist, or none of them. It keeps every comment,
// the layout, the line endings and the encoding. The file must pass check both before and after.
func Edit(paths store.Paths, path string, check func(text string) error, changes ...Change) error {
	lock, err := store.Lock(filepath.Join(paths.State, "locks", "settings.lock"), lockPatience)
	if err != nil {
		return err
	}
	defer lock.Close()
	sound := func(text string) error {
		if len(text) > maxFileSize {
			return fmt.Errorf("%s is limited to %d bytes", path, maxFileSize)
		}
		text = strings.ReplaceAll(text, "\r\n", "\n")
		if err := decode(text, source{path: path}, func(value) {}); err != nil {
			return err
		}
		return check(text)
	}
	before, saved, err := readAsSaved(path)
	if err == nil && before != "" {
		err = sound(before)
	}
	if err != nil {
		return fmt.Errorf("nothing was saved; mend the file first: %w", err)
	}
	after := before
	for _, change := range changes {
		if after, err = change.apply(after); err != nil {
			return fmt.Errorf("nothing was saved in %s: %w", path, err)
		}
	}
	if after == before {
		return nil
	}
	if err := sound(after); err != nil {
		return fmt.Errorf("nothing was saved, as it would leave a mistake: %w", err)
	}
	content, err := saved.NewEncoder().Bytes([]byte(after))
	if err != nil {
		return err
	}
	return store.WriteFile(path, content)
}

// readAsSaved gives a file's text with its own line endings, and the encoding to write it back in.
func readAsSaved(path string) (text string, saved encoding.Encoding, err error) {
	if _, err := store.ReadText(path, maxFileSize); errors.Is(err, fs.ErrNotExist) {
		return "", unicode.UTF8, nil
	} else if err != nil {
		return "", nil, err
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return "", nil, err
	}
	switch {
	case bytes.HasPrefix(content, []byte("\xef\xbb\xbf")):
		saved = unicode.UTF8BOM
	case bytes.HasPrefix(content, []byte("\xff\xfe")):
		saved = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(content, []byte("\xfe\xff")):
		saved = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	default:
		saved = unicode.UTF8
	}
	content, err = saved.NewDecoder().Bytes(content)
	return string(content), saved, err
}
