package registry

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strconv"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"golang.org/x/sync/errgroup"

	"battlelab/store/transcript"
)

// batchSize is how many entries one query reads.
const batchSize = 2048

var errMissing = errors.New("entries are missing")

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
	return readSpan(batches, session, span{0, count - 1})
}

// readSpan takes [selectBatch], prepared. It decodes each batch while it reads the next.
func readSpan(batches *sql.Stmt, session int64, all span) ([]transcript.Entry, error) {
	entries := make([]transcript.Entry, all.last-all.first+1)
	var decoding errgroup.Group
	for first := all.first; ; first += batchSize {
		b := batch{span: span{first, min(first+batchSize-1, all.last)}}
		if err := batches.QueryRow(session, b.first, b.last).Scan(&b.count, &b.bodies, &b.seqs, &b.sizes, &b.texts); err != nil {
			return nil, errors.Join(err, decoding.Wait())
		}
		decode := func() error { return b.decode(entries[b.first-all.first : b.last-all.first+1]) }
		if b.last == all.last {
			return entries, errors.Join(decode(), decoding.Wait())
		}
		decoding.Go(decode)
	}
}

// batch is some entries as one row, since the driver's cost for a row is several times SQLite's own.
type batch struct {
	span
	count int
	// bodies has a line for each entry. texts is the pieces end to end, and seqs and sizes list them.
	bodies             []byte
	seqs, sizes, texts string
}

const selectBatch = `SELECT * FROM
	(SELECT count(*), CAST(group_concat(body, x'0a') AS BLOB)
		FROM (SELECT body FROM entries WHERE session = ?1 AND seq BETWEEN ?2 AND ?3 ORDER BY seq)),
	(SELECT coalesce(group_concat(seq), ''), coalesce(group_concat(octet_length(text)), ''), coalesce(group_concat(text, ''), '')
		FROM (SELECT seq, text FROM pieces WHERE session = ?1 AND seq BETWEEN ?2 AND ?3 ORDER BY seq, start))`

var asWritten = jsonv1.FormatDurationAsNano(true)

func (b *batch) decode(entries []transcript.Entry) error {
	if b.count != len(entries) {
		return errMissing
	}
	for i := range entries {
		var body []byte
		body, b.bodies, _ = bytes.Cut(b.bodies, []byte{'\n'})
		entries[i].Seq = b.first + i
		if err := jsonv2.Unmarshal(body, &entries[i], asWritten); err != nil {
			return err
		}
	}
	for end := 0; b.seqs != ""; {
		entry := &entries[takeNumber(&b.seqs)-b.first]
		start := end - len(entry.Text)
		if end += takeNumber(&b.sizes); end > len(b.texts) {
			return errMissing
		}
		entry.Text = b.texts[start:end]
	}
	return nil
}

func takeNumber(list *string) int {
	var digits string
	digits, *list, _ = strings.Cut(*list, ",")
	number, _ := strconv.Atoi(digits) // SQLite wrote it
	return number
}
