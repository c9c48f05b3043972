package registry

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
)

// Delete removes the session that is held, with its transcript, its index, its sent history, its records and its lock, for good.
func (r *Registry) Delete(hold *Hold) error {
	id := hold.holder.Session
	err := r.use(func(db *sql.DB) error {
		return transact(db, func(tx *sql.Tx) error {
			if err := disown(tx, id); err != nil {
				return err
			}
			_, err := tx.Exec("DELETE FROM sent WHERE session = ?1; DELETE FROM records WHERE session = ?1; DELETE FROM sessions WHERE id = ?1", id)
			return err
		})
	})
	if err != nil {
		return err
	}
	r.Announce()
	// Whoever takes the lock next, this file or a new one, finds no session.
	if err := errors.Join(os.Remove(hold.lock.Path()), r.scrub()); err != nil {
		return fmt.Errorf("the session is deleted, but %w", err)
	}
	return nil
}

// Mentions reports whether any stored entry has a picture at a path.
func (r *Registry) Mentions(picture string) (found bool, err error) {
	err = r.use(func(db *sql.DB) error {
		return db.QueryRow(`SELECT EXISTS (SELECT 1 FROM entries, json_each(body, '$.images') AS image
			WHERE instr(body, '"images":') AND image.value ->> 'path' = ?)`, picture).Scan(&found)
	})
	return found, err
}

// scrub writes the database anew and empties its log, which leaves nothing of what was deleted or replaced.
// secure_delete is not enough: it misses the copies that stay behind when rows move between pages.
func (r *Registry) scrub() error {
	err := r.use(func(db *sql.DB) error {
		if _, err := db.Exec("VACUUM"); err != nil {
			return err
		}
		var busy, pages, moved int
		if err := db.QueryRow("PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &pages, &moved); err != nil || busy == 0 {
			return err
		}
		return errors.New("another program is reading it")
	})
	if err != nil {
		return fmt.Errorf("old text may remain in the file's free space (%w); `battlelab logbook erase` tries again", err)
	}
	return nil
}
