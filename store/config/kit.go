package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"battlelab/store"
)

const (
	// MaxInstructions is the most bytes in a kit's Markdown files together.
	MaxInstructions = 64 << 10
	maxKitName      = 64
	kitFile         = "kit.toml"
)

// A Kit is standing instructions and tools, read from a folder of its name.
type Kit struct {
	// Instructions is the text of Files, joined.
	Name, Instructions string
	// Files are its Markdown files, in name order.
	Files        []KitFile
	SelfLearning bool
	Env          Env
	MCP          map[string]Server
}

// A KitFile is one of a kit's Markdown files.
type KitFile struct{ Name, Text string }

// ErrNoKit is why a kit that has no folder cannot be loaded.
var ErrNoKit = errors.New("no kit is named")

// CheckKitName refuses a name that is not safe as a folder's, or to show.
func CheckKitName(name string) error {
	odd := func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.N) && !strings.ContainsRune("-_.+ ", r)
	}
	if name == "" || len(name) > maxKitName || strings.ContainsFunc(name, odd) || strings.ContainsAny(name[:1], ".- ") || strings.HasSuffix(name, " ") {
		return fmt.Errorf("%q cannot name a kit; use up to %d letters, digits, spaces and - _ . +, beginning with a letter or digit", name, maxKitName)
	}
	return nil
}

// Kits reads every kit, in name order. Those that cannot be read are left out, and the error tells of each.
func Kits(paths store.Paths) ([]Kit, error) {
	entries, err := os.ReadDir(paths.Kits)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var kits []Kit
	for _, entry := range entries {
		if info, err := os.Stat(filepath.Join(paths.Kits, entry.Name())); err != nil || !info.IsDir() || hidden(entry.Name()) {
			continue
		}
		if kit, problem := LoadKit(paths, entry.Name()); problem != nil {
			err = errors.Join(err, problem)
		} else {
			kits = append(kits, kit)
		}
	}
	return kits, err
}

func hidden(name string) bool { return strings.HasPrefix(name, ".") }

// LoadKit reads one kit.
func LoadKit(paths store.Paths, name string) (Kit, error) {
	if err := CheckKitName(name); err != nil {
		return Kit{}, err
	}
	dir := filepath.Join(paths.Kits, name)
	files, err := readKitFiles(dir)
	if errors.Is(err, ErrNoKit) {
		return Kit{}, fmt.Errorf("%w %q; add it in Settings, or make the folder %s", ErrNoKit, name, paths.Abbreviate(dir))
	} else if err != nil {
		return Kit{}, fmt.Errorf("reading the kit %s: %w", name, err)
	}
	kit := Kit{Name: name, Files: files, Instructions: joined(files)}
	path := filepath.Join(dir, kitFile)
	text, err := store.ReadText(path, maxFileSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Kit{}, fmt.Errorf("reading the kit %s: %w", name, err)
	}
	if err := kit.parse(path, text); err != nil {
		return Kit{}, err
	}
	return kit, nil
}

func readKitFiles(dir string) (files []KitFile, err error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNoKit
	} else if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if entry.IsDir() || !isKitFile(entry.Name()) {
			continue
		}
		text, err := store.ReadText(filepath.Join(dir, entry.Name()), maxFileSize)
		if err != nil {
			return nil, err
		}
		files = append(files, KitFile{entry.Name(), text})
	}
	return files, checkKitFiles(files)
}

func isKitFile(name string) bool {
	return filepath.Base(name) == name && !hidden(name) && strings.EqualFold(filepath.Ext(name), ".md")
}

func checkKitFiles(files []KitFile) error {
	for _, file := range files {
		if !isKitFile(file.Name) || strings.Contains(file.Text, "\x00") {
			return fmt.Errorf("%q is not a Markdown file of text", file.Name)
		}
	}
	if size := len(joined(files)); size > MaxInstructions {
		return fmt.Errorf("its instructions are %d bytes, and the limit is %d; shorten them", size, MaxInstructions)
	}
	return nil
}

func joined(files []KitFile) string {
	var texts []string
	for _, file := range files {
		if text := strings.TrimSpace(file.Text); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n\n")
}

func (k *Kit) parse(path, text string) error {
	return decode(text, source{path: path, lines: locate(text).lines}, func(v value) {
		v.fields(fields{"self_learning": flag(&k.SelfLearning), "env": k.Env.read, "mcp": k.readServers})
	})
}

func (k *Kit) readServers(v value) {
	named(&k.MCP, (*Server).read)(v)
	v.each(func(name string, v value) {
		if !isWord(name, "-") {
			v.fail("a server's name must be of letters, digits, - and _")
		}
	})
}
