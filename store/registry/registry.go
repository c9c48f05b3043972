// Package registry is our own state, in SQLite: workspaces, sessions and their redacted transcripts.
// Any number of windows and commands may share it; each write changes only its own rows.
package registry

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
	"modernc.org/sqlite"
)

// migrations takes the schema from version i to i+1. A released step is never edited.
var migrations = []string{`
CREATE TABLE workspaces (
	id      INTEGER PRIMARY KEY,
	dir     TEXT NOT NULL,
	harness TEXT NOT NULL,
	project TEXT NOT NULL,
	UNIQUE (dir, harness)
) STRICT;
CREATE TABLE sessions (
	key          INTEGER PRIMARY KEY,
	id           TEXT NOT NULL UNIQUE,
	workspace    INTEGER NOT NULL REFERENCES workspaces,
	conversation TEXT NOT NULL,
	title        TEXT NOT NULL,
	created      INTEGER NOT NULL,
	active       INTEGER NOT NULL,
	details      TEXT NOT NULL,
	-- The columns from here on may be written without holding the session.
	named        INTEGER NOT NULL DEFAULT 0,
	archived     INTEGER NOT NULL DEFAULT 0,
	stamp        INTEGER NOT NULL DEFAULT 0,
	draft        TEXT NOT NULL DEFAULT '',
	tree         TEXT NOT NULL DEFAULT '',
	queue        TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE INDEX sessions_by_activity ON sessions (active);
CREATE INDEX sessions_by_stamp ON sessions (stamp);
CREATE INDEX sessions_by_conversation ON sessions (conversation);
-- Where secrets sit in what a conversation was sent. These stay when its session is deleted.
CREATE TABLE masks (
	harness      TEXT NOT NULL,
	conversation TEXT NOT NULL,
	id           TEXT NOT NULL,
	body         TEXT NOT NULL,
	UNIQUE (harness, conversation, id)
) STRICT;
CREATE TABLE projects (
	dir      TEXT PRIMARY KEY,
	pinned   INTEGER NOT NULL DEFAULT 0,
	unlogged INTEGER NOT NULL DEFAULT 0,
	offered  INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE TABLE desk (
	one  INTEGER PRIMARY KEY CHECK (one = 1),
	body TEXT NOT NULL
) STRICT;
CREATE TABLE entries (
	session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
	seq     INTEGER NOT NULL,
	body    TEXT NOT NULL,
	PRIMARY KEY (session, seq)
) STRICT, WITHOUT ROWID;
-- An entry's text, in the pieces that it arrived in, so that a stream is written once and not again at each save.
CREATE TABLE pieces (
	session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
	seq     INTEGER NOT NULL,
	start   INTEGER NOT NULL,
	text    TEXT NOT NULL,
	UNIQUE (session, seq, start)
) STRICT;
-- The search index. Each row is a filter of some of the text of the entries from first to last.
CREATE TABLE blocks (
	key      INTEGER PRIMARY KEY,
	session  INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
	first    INTEGER NOT NULL,
	last     INTEGER NOT NULL,
	earliest INTEGER NOT NULL,
	latest   INTEGER NOT NULL,
	grams    BLOB NOT NULL
) STRICT;
CREATE INDEX blocks_by_session ON blocks (session);
-- The session is named by its id, since a message is recorded even if its session never starts.
CREATE TABLE sent (
	key     INTEGER PRIMARY KEY,
	session TEXT NOT NULL,
	body    TEXT NOT NULL
) STRICT;
`, `
CREATE TABLE records (
	key     INTEGER PRIMARY KEY,
	kind    TEXT NOT NULL,
	id      TEXT NOT NULL,
	session TEXT NOT NULL,
	body    TEXT NOT NULL,
	UNIQUE (kind, id)
) STRICT;
`}

// Registry is the database in a state folder. It opens at its first use, so that start-up never waits for it.
type Registry struct {
	dir string

	mu sync.Mutex
	db *sql.DB
}

// Open returns the registry in a state folder.
func Open(dir string) *Registry { return &Registry{dir: dir} }

// Close releases the database.
func (r *Registry) Close() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.db == nil {
		return nil
	}
	return r.db.Close()
}

func (r *Registry) path() string { return filepath.Join(r.dir, "registry.db") }

// use runs work on the database, and names the file in any error.
func (r *Registry) use(work func(*sql.DB) error) error {
	r.mu.Lock()
	var err error
	if r.db == nil {
		r.db, err = r.open()
	}
	db := r.db
	r.mu.Unlock()
	if err == nil {
		err = work(db)
	}
	const busy, readOnly, ioError, corrupt, full, cannotOpen, notADatabase = 5, 8, 10, 11, 13, 14, 26 // SQLite's result codes
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		switch failure.Code() & 0xff {
		case corrupt, notADatabase:
			return fmt.Errorf("%s is damaged (%w); quit battlelab and move the file away, then import your conversations again", r.path(), err)
		case busy:
			return fmt.Errorf("%s is locked by another program (%w); close that, or resume a suspended battlelab", r.path(), err)
		case readOnly, ioError, full, cannotOpen:
			return fmt.Errorf("%s cannot be written (%w); check the folder's permissions and free space", r.path(), err)
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", r.path(), err)
	}
	return nil
}

func (r *Registry) open() (*sql.DB, error) {
	if err := os.MkdirAll(r.dir, 0o700); err != nil {
		return nil, err
	}
	// SQLite does not wait for a busy file when it turns on WAL, so processes take turns at opening.
	turn := flock.New(r.path() + ".lock")
	if err := turn.Lock(); err != nil {
		return nil, err
	}
	defer turn.Close()
	// SQLite would make the file readable by all, and gives its journal files the same mode.
	if file, err := os.OpenFile(r.path(), os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		file.Close()
	}
	db, err := r.connect("&_txlock=immediate&_pragma=foreign_keys(1)&_pragma=synchronous(normal)")
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	if err := migrate(db); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func (r *Registry) connect(options string) (*sql.DB, error) {
	name := url.URL{Scheme: "file", Path: r.path(), RawQuery: "_pragma=busy_timeout(10000)" + options}
	return sql.Open("sqlite", name.String())
}

func migrate(db *sql.DB) error {
	var version int
	if err := db.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
		return err
	}
	switch {
	case version > len(migrations):
		return fmt.Errorf("a newer battlelab wrote this registry (version %d; this one knows %d); update battlelab", version, len(migrations))
	case version == len(migrations):
		return nil
	}
	if _, err := db.Exec("PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	return transact(db, func(tx *sql.Tx) error {
		for _, step := range migrations[version:] {
			if _, err := tx.Exec(step); err != nil {
				return err
			}
		}
		_, err := tx.Exec(fmt.Sprintf("PRAGMA user_version = %d", len(migrations)))
		return err
	})
}

func transact(db *sql.DB, work func(*sql.Tx) error) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		_ = tx.Rollback() // the first error is the one that says why
		return err
	}
	return tx.Commit()
}

// each visits every row of a query.
func each(rows *sql.Rows, err error, visit func() error) error {
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}
