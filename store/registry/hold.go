package registry

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// ErrHeld means that a process is behind the session already.
var ErrHeld = errors.New("this session is live in another battlelab window or command; stop it there first")

// Holder is the battlelab process that has, or last had, a session.
type Holder struct {
	Session string `json:"session"`
	// Dir is where the session works, which nothing else tells of one that is not stored yet.
	Dir string `json:"dir,omitempty"`
	// Owner lets a holder recognise itself.
	Owner string `json:"owner"`
	Pid   int    `json:"pid"`
	// Window is set for a workbench. Socket is where it can be reached, if anywhere.
	Window bool   `json:"window"`
	Socket string `json:"socket,omitempty"`
	// Harness identifies the process that it started.
	Harness Process `json:"harness"`
	// Gone is set where the holder died without letting go.
	Gone bool `json:"-"`

	path string
}

// Process identifies a process in a way that a reused pid cannot meet.
type Process struct {
	Pid     int    `json:"pid"`
	Started int64  `json:"started"`
	Badge   string `json:"badge"`
}

func (h *Holder) String() string {
	if h.Window {
		return fmt.Sprintf("another window (process %d)", h.Pid)
	}
	return fmt.Sprintf("a command (process %d)", h.Pid)
}

// Hold is the right to run a session.
type Hold struct {
	holder Holder
	// The note has a lock of its own, so that looking at who holds a session never gets in the way of taking it.
	lock, note *flock.Flock
}

func (r *Registry) liveDir() string { return filepath.Join(r.dir, "live") }

// Hold makes the caller the one holder of a session until it closes the result. Most harnesses have no
// such lock, and two writers would fork the conversation. The system releases it if the holder dies.
func (r *Registry) Hold(holder Holder) (*Hold, error) {
	locks := filepath.Join(r.dir, "locks")
	if err := errors.Join(os.MkdirAll(locks, 0o700), os.MkdirAll(r.liveDir(), 0o700)); err != nil {
		return nil, err
	}
	holder.path = filepath.Join(r.liveDir(), rand.Text()+".json")
	h := &Hold{holder: holder, lock: flock.New(filepath.Join(locks, filepath.Base(holder.Session)+".lock")), note: flock.New(holder.path)}
	held, err := h.lock.TryLock()
	if err == nil && !held {
		return nil, ErrHeld
	}
	if err == nil {
		err = h.note.Lock()
	}
	if err != nil {
		return nil, errors.Join(err, h.Close())
	}
	h.Note(Process{})
	return h, nil
}

// Note records the harness's process, so that it can be ended if we are killed. Failing that stops nothing.
func (h *Hold) Note(harness Process) {
	h.holder.Harness = harness
	if note, err := json.Marshal(h.holder); err == nil {
		_ = os.WriteFile(h.holder.path, note, 0o600)
	}
}

// Close lets the session go.
func (h *Hold) Close() error {
	h.holder.Forget()
	return errors.Join(h.note.Close(), h.lock.Close())
}

// Forget removes the record of a holder.
func (h *Holder) Forget() { _ = os.Remove(h.path) }

// Holders lists who holds a session, and who died holding one.
func (r *Registry) Holders() (holders []Holder) {
	files, _ := os.ReadDir(r.liveDir())
	for _, file := range files {
		holder := Holder{path: filepath.Join(r.liveDir(), file.Name())}
		// One that is being written is announced again when it is whole.
		note, err := os.ReadFile(holder.path)
		if !strings.HasSuffix(holder.path, ".json") || err != nil || json.Unmarshal(note, &holder) != nil {
			continue
		}
		probe := flock.New(holder.path, flock.SetFlag(os.O_RDONLY))
		if holder.Gone, err = probe.TryRLock(); err == nil {
			holders = append(holders, holder)
		}
		probe.Close()
	}
	return holders
}
