package registry

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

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

// longTranscript is the number of entries from which more readers repay their opening.
const longTranscript = 4 * batchSize

// Transcript reads a session's entries.
func (r *Registry) Transcript(id string) (entries []transcript.Entry, err error) {
	read := func(all readers) error {
		var key int64
		err := all[0].QueryRow("SELECT coalesce((SELECT key FROM sessions WHERE id = ?), 0)", id).Scan(&key)
		if err == nil {
			entries, err = readTranscript(all, key)
		}
		if err != nil {
			return fmt.Errorf("the transcript of session %s cannot be read: %w", id, err)
		}
		return nil
	}
	var long bool
	err = r.use(func(db *sql.DB) error {
		return snapshot(context.Background(), db, func(tx *sql.Tx) error {
			row := tx.QueryRow("SELECT EXISTS (SELECT 1 FROM sessions s JOIN entries e ON e.session = s.key WHERE s.id = ? AND e.seq >= ?)", id, longTranscript)
			if err := row.Scan(&long); err != nil || long {
				return err
			}
			return read(readers{tx})
		})
	})
	if err == nil && long {
		err = r.surveyTogether(context.Background(), read)
	}
	return entries, err
}

func countEntries(tx *sql.Tx, session int64) (count int, err error) {
	err = tx.QueryRow("SELECT coalesce(max(seq) + 1, 0) FROM entries WHERE session = ?", session).Scan(&count)
	return count, err
}

// readTranscript has the readers take turns at the batches. Each is decoded while the next is read.
func readTranscript(all readers, session int64) ([]transcript.Entry, error) {
	count, err := countEntries(all[0], session)
	if count == 0 {
		return nil, err
	}
	entries, parts := make([]transcript.Entry, count), slices.Collect(span{0, count - 1}.parts)
	var decoding errgroup.Group
	err = all.share(func(reader int, tx *sql.Tx) error {
		batches, err := tx.Prepare(selectBatch)
		if err != nil {
			return err
		}
		defer batches.Close()
		for i := reader; i < len(parts); i += len(all) {
			b, err := readBatch(batches, session, parts[i])
			if err != nil {
				return err
			}
			decoding.Go(func() error {
				return b.each(func(s stored) error { return s.decode(&entries[s.seq]) })
			})
		}
		return nil
	})
	return entries, errors.Join(err, decoding.Wait())
}
