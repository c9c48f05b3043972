package registry

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// ErrHeld means that a process is behind the session already.
var ErrHeld = errors.New("this session is live in another battlelab window or command; stop it there first")

// Hold makes the caller the one holder of a session until it closes the result. Most harnesses have no
// such lock, and two writers would fork the conversation. The system releases it if the holder dies.
func (r *Registry) Hold(id string) (io.Closer, error) {
	dir := filepath.Join(r.dir, "locks")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, filepath.Base(id)+".lock"))
	switch held, err := lock.TryLock(); {
	case err != nil:
		return nil, err
	case !held:
		return nil, ErrHeld
	}
	return lock, nil
}
