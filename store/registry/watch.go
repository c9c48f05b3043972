package registry

import (
	"context"
	"database/sql"
	"os"
	"path/filepath"

	"github.com/fsnotify/fsnotify"
)

// Announce tells every process that watches the registry, this one too, that a list of sessions is out of date.
func (r *Registry) Announce() {
	_ = os.WriteFile(filepath.Join(r.liveDir(), "changed"), []byte{'\n'}, 0o600) // with no folder, nobody watches
}

// Watch gives a signal after each announcement and each change of holder, until ctx ends. It costs nothing in between.
func (r *Registry) Watch(ctx context.Context) (<-chan struct{}, error) {
	if err := os.MkdirAll(r.liveDir(), 0o700); err != nil {
		return nil, err
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { watcher.Close() })
	changed := make(chan struct{}, 1)
	go func() {
		for open := true; open; {
			select {
			case _, open = <-watcher.Events:
			case _, open = <-watcher.Errors: // an overflow, so something has changed
			}
			select {
			case changed <- struct{}{}:
			default:
			}
		}
	}()
	return changed, watcher.Add(r.liveDir())
}

// Since lists the sessions that have changed after a stamp, which is 0 at first. It also gives
// the stamp to ask with next, and how many sessions there are, which shows whether any was deleted.
func (r *Registry) Since(stamp int64) (changed []Session, next int64, count int, err error) {
	err = r.use(func(db *sql.DB) error {
		return db.QueryRow("SELECT (SELECT coalesce(max(stamp), 0) FROM sessions), (SELECT count(*) FROM sessions)").Scan(&next, &count)
	})
	if err == nil {
		changed, err = r.sessions("WHERE s.stamp > ?", stamp)
	}
	return changed, next, count, err
}
