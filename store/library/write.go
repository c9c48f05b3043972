package library

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"battlelab/store"
)

// The reasons that a record which was read earlier cannot be changed now.
var (
	ErrConflict = errors.New("was changed elsewhere since it was opened; reload it and try again")
	ErrGone     = errors.New("was deleted elsewhere; reload the library")
)

// Saved is the outcome for one record of many: the record as stored, or why it was refused.
type Saved[T any] struct {
	Record T
	Err    error
}

func only[T any](results []Saved[T], err error) (T, error) {
	if err != nil {
		return *new(T), err
	}
	return results[0].Record, results[0].Err
}

// errUnchanged ends a change that has nothing to write.
var errUnchanged = errors.New("nothing has changed")

func unlessAnyAccepted[T any](results []Saved[T]) error {
	for _, result := range results {
		if result.Err == nil {
			return nil
		}
	}
	return errUnchanged
}

// How long the web app waits for each of the shared locks.
const (
	authorizationPatience = 10 * time.Second
	secretsPatience       = 500 * time.Millisecond
)

// locked runs a change to the store at path. The outer lock covers both stores, so a change
// to one may rely on what it reads in the other.
func (l *Library) locked(path string, change func() error) error {
	both, err := store.Lock(filepath.Join(l.paths.SharedLocks, "authorization.lock"), authorizationPatience)
	if err != nil {
		return err
	}
	defer both.Close()
	own, err := store.Lock(path+".lock", store.Forever)
	if err != nil {
		return err
	}
	defer own.Close()
	if err := change(); !errors.Is(err, errUnchanged) {
		return err
	}
	return nil
}

func (l *Library) time() Time { return Time(float64(l.now().UnixMicro()) / 1e6) }

func (l *Library) created() Stamps {
	now := l.time()
	return Stamps{CreatedAt: now, UpdatedAt: now}
}

// revised moves to a later revision, even when the clock has not.
func (l *Library) revised(s Stamps) Stamps {
	s.UpdatedAt = max(l.time(), Time(math.Nextafter(float64(s.UpdatedAt), maxTime)))
	return s
}

func writeStore[T templateFile | variableFile](l *Library, path string, file T) error {
	var room int64
	if old, err := os.Stat(path); err == nil {
		// The encoder grows a buffer that has less than a quarter to spare.
		room = old.Size() + old.Size()/3
	}
	content, err := canonical(make([]byte, 0, room), file)
	if err == nil {
		err = store.WriteFile(path, content)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w; check the folder's permissions and free space", l.paths.Abbreviate(path), err)
	}
	return nil
}

// canonical appends the web app's bytes, which are those of Python's json.dumps(indent=2, sort_keys=True).
// The files declare their own keys in order. Each record is sorted alone, which saves copying the whole many times.
func canonical[T templateFile | variableFile](buffer []byte, file T) ([]byte, error) {
	content := bytes.NewBuffer(buffer)
	err := json.MarshalWrite(content, file,
		json.WithMarshalers(json.JoinMarshalers(rawRecord[Template](), rawRecord[Variable](), rawRecord[Identity](), rawRecord[Collection]())),
		jsontext.ReorderRawObjects(true), jsontext.PreserveRawStrings(true), jsontext.WithIndent("  "),
	)
	return content.Bytes(), err
}

func rawRecord[T any]() *json.Marshalers {
	return json.MarshalFunc(func(record T) ([]byte, error) {
		content, err := json.Marshal(record)
		return escapeToASCII(content), err
	})
}

// escapeToASCII needs no parser, since JSON has such characters only inside strings.
func escapeToASCII(content []byte) []byte {
	const digits = "0123456789abcdef"
	escaped := make([]byte, 0, len(content)+len(content)/8)
	for {
		plain := 0
		for plain < len(content) && content[plain] <= '~' {
			plain++
		}
		escaped = append(escaped, content[:plain]...)
		if plain == len(content) {
			return escaped
		}
		c, size := utf8.DecodeRune(content[plain:])
		for _, unit := range utf16.AppendRune(make([]uint16, 0, 2), c) {
			escaped = append(escaped, '\\', 'u', digits[unit>>12], digits[unit>>8&15], digits[unit>>4&15], digits[unit&15])
		}
		content = content[plain+size:]
	}
}
