package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Forever is the patience of a [Lock] that waits for as long as it takes.
const Forever time.Duration = -1

// ErrBusy is wrapped by the error for a lock that its holder did not release in time.
var ErrBusy = errors.New("another program is holding it")

// Lock takes an exclusive flock(2) on a file, which it creates and never deletes. Close the result to release it.
func Lock(path string, patience time.Duration) (io.Closer, error) {
	lock := flock.New(path)
	if err := acquire(lock, patience); err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", path, err)
	}
	return lock, nil
}

func acquire(lock *flock.Flock, patience time.Duration) error {
	if err := os.MkdirAll(filepath.Dir(lock.Path()), 0o700); err != nil {
		return err
	}
	if patience == Forever {
		return lock.Lock()
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	_, err := lock.TryLockContext(ctx, 2*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("%w after %v; try again", ErrBusy, patience)
	}
	return err
}
