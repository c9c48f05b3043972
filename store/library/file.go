package library

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"syscall"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Fault is what is wrong with a store's file.
type Fault int

// The faults.
const (
	// Unreadable is a file that exists but whose bytes cannot be had.
	Unreadable Fault = iota + 1
	// Damaged is a file that breaks the format. Its valid records stay usable.
	Damaged
	// Newer is a file of a later version. Nothing in it is used.
	Newer
	// Unfamiliar is a variable store with keys that we do not know. It is usable, but a write would lose them.
	Unfamiliar
)

// FileError is a fault in a store's file.
type FileError struct {
	Path  string
	Fault Fault
	Err   error

	// setAside is true of damage that the next write quarantines.
	setAside bool
}

func (e *FileError) Error() string {
	switch e.Fault {
	case Unreadable:
		return fmt.Sprintf("cannot read %s: %v; check the file and its permissions", e.Path, e.Err)
	case Newer:
		return fmt.Sprintf("%s is from a newer program (%v); update battlelab to use it", e.Path, e.Err)
	case Unfamiliar:
		return fmt.Sprintf("%s is read-only here (%v); update battlelab to change it", e.Path, e.Err)
	}
	damaged := fmt.Sprintf("%s is damaged (%v); mend it or restore a backup", e.Path, e.Err)
	if e.setAside {
		return damaged + ", or the next save keeps it as .corrupt-<time> and goes on with the good templates"
	}
	return damaged
}

func (e *FileError) Unwrap() error { return e.Err }

func (l *Library) fault(path string, fault Fault, err error) *FileError {
	return &FileError{Path: l.paths.Abbreviate(path), Fault: fault, Err: err, setAside: path == l.paths.Templates}
}

// damage sums up the problems in a file by the first of them, or returns nil for none.
func (l *Library) damage(path string, problems []error) *FileError {
	switch len(problems) {
	case 0:
		return nil
	case 1:
		return l.fault(path, Damaged, problems[0])
	}
	return l.fault(path, Damaged, fmt.Errorf("%w, and %d more", problems[0], len(problems)-1))
}

// object is a JSON object whose values are yet to be decoded, so that one bad value spoils no other.
type object map[string]jsontext.Value

// document is a store's top level.
type document struct {
	content []byte
	version int
	members object
	records []jsontext.Value
}

// maxStoreSize is above the largest store that the limits allow, with every character escaped.
const maxStoreSize = 512 << 20

// readDocument reads a store that keeps its records under key. A missing file has none, and the current version.
func (l *Library) readDocument(path, key string, current int) (document, *FileError) {
	content, err := readRegular(path, maxStoreSize)
	if errors.Is(err, fs.ErrNotExist) {
		return document{version: current}, nil
	}
	if err != nil {
		return document{}, l.fault(path, Unreadable, err)
	}
	doc := document{content: content}
	if err := decode(content, &doc.members, undecoded, borrowing(content)); err != nil {
		return document{}, l.fault(path, Damaged, err)
	}
	// A number too large for an int comes back as the largest, and so counts as newer.
	doc.version, _ = strconv.Atoi(string(doc.members["version"]))
	switch {
	case doc.version > current:
		return document{}, l.fault(path, Newer, fmt.Errorf("version %s; this one reads up to %d", doc.members["version"], current))
	case doc.version < 1:
		return document{}, l.fault(path, Damaged, errors.New("it has no valid version"))
	}
	if doc.records, err = doc.members.list(key); err != nil {
		return document{}, l.fault(path, Damaged, err)
	}
	return doc, nil
}

func (o object) list(key string) ([]jsontext.Value, error) {
	var items []jsontext.Value
	if o[key].Kind() != '[' {
		return nil, fmt.Errorf("it has no list of %s", key)
	}
	err := decode(o[key], &items, undecoded, borrowing(o[key]))
	return items, err
}

// borrowing makes each undecoded value a slice of the content, as a store can run to tens of megabytes.
func borrowing(content []byte) json.Options {
	content = bytes.TrimPrefix(content, []byte(byteOrderMark))
	return json.WithUnmarshalers(json.UnmarshalFromFunc(func(in *jsontext.Decoder, value *jsontext.Value) error {
		read, err := in.ReadValue()
		end := int(in.InputOffset())
		*value = content[end-len(read) : end : end]
		return err
	}))
}

var (
	// undecoded lets bad text through to the record that holds it.
	undecoded = jsontext.AllowInvalidUTF8(true)
	// lastKeyWins is how the web app reads two equal keys.
	lastKeyWins = jsontext.AllowDuplicateNames(true)
	exact       = json.RejectUnknownMembers(true)

	errUnknownKey = errors.New("unknown key")
)

// decode is stricter than encoding/json in the ways that the format needs: keys match in case,
// and a lone surrogate is an error. Its errors give a place but never a value, which might be private.
func decode[T any](content []byte, into *T, options ...json.Options) error {
	err := json.Unmarshal(bytes.TrimPrefix(content, []byte(byteOrderMark)), into, append(options, lastKeyWins)...)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		if jsontext.Value(content).IsValid(undecoded, lastKeyWins) {
			return fmt.Errorf("%s is not valid Unicode", place(syntax.JSONPointer))
		}
		return fmt.Errorf("invalid JSON on line %d", 1+bytes.Count(content[:min(int(syntax.ByteOffset), len(content))], []byte("\n")))
	}
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		if errors.Is(err, json.ErrUnknownName) {
			return fmt.Errorf("%w %s", errUnknownKey, place(semantic.JSONPointer))
		}
		return fmt.Errorf("%s has the wrong form", place(semantic.JSONPointer))
	}
	return err
}

func place(pointer jsontext.Pointer) string {
	if pointer == "" {
		return "it"
	}
	return fmt.Sprintf("%.60q", strings.TrimPrefix(string(pointer), "/"))
}

var errNotRegular = errors.New("it is not a regular file")

// readRegular reads a file of at most limit bytes, and never waits on a FIFO or a device.
// Its errors leave the path for the caller to name.
func readRegular(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	if !info.Mode().IsRegular() {
		return nil, errNotRegular
	}
	if info.Size() > limit {
		return nil, tooLarge(limit)
	}
	// The file may be replaced or grow after the checks above.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := content.ReadFrom(io.LimitReader(file, limit+1)); err != nil {
		return nil, err
	}
	if int64(content.Len()) > limit {
		return nil, tooLarge(limit)
	}
	return content.Bytes(), nil
}

func tooLarge(limit int64) error { return fmt.Errorf("it is larger than %d MiB", limit>>20) }
