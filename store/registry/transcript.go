package registry

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"battlelab/store/transcript"
)

// snapshot runs work on one state of the database, whatever other processes write meanwhile.
func snapshot(ctx context.Context, db *sql.DB, work func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // nothing was written
	return work(tx)
}

// Transcript reads a session's entries.
func (r *Registry) Transcript(id string) (entries []transcript.Entry, err error) {
	err = r.use(func(db *sql.DB) error {
		return snapshot(context.Background(), db, func(tx *sql.Tx) error {
			var key int64
			err := tx.QueryRow("SELECT coalesce((SELECT key FROM sessions WHERE id = ?), 0)", id).Scan(&key)
			if err == nil {
				entries, err = readTranscript(tx, key)
			}
			if err != nil {
				return fmt.Errorf("the transcript of session %s cannot be read: %w", id, err)
			}
			return nil
		})
	})
	return entries, err
}

func countEntries(tx *sql.Tx, session int64) (count int, err error) {
	err = tx.QueryRow("SELECT coalesce(max(seq) + 1, 0) FROM entries WHERE session = ?", session).Scan(&count)
	return count, err
}

func readTranscript(tx *sql.Tx, session int64) ([]transcript.Entry, error) {
	count, err := countEntries(tx, session)
	if count == 0 {
		return nil, err
	}
	batches, err := tx.Prepare(selectBatch)
	if err != nil {
		return nil, err
	}
	defer batches.Close()
	// Each batch is decoded while the next is read.
	entries := make([]transcript.Entry, count)
	var decoding errgroup.Group
	for part := range (span{0, count - 1}).parts {
		b, err := readBatch(batches, session, part)
		if err != nil {
			return nil, errors.Join(err, decoding.Wait())
		}
		decoding.Go(func() error {
			return b.each(func(s stored) error { return s.decode(&entries[s.seq]) })
		})
	}
	return entries, decoding.Wait()
}
