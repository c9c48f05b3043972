package registry

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"battlelab/store/transcript"
)

// Change is a new or changed entry.
type Change struct {
	transcript.Entry
	// Stored is how many bytes at the start of the text are in the registry already.
	Stored int
}

func saveEntries(tx *sql.Tx, session int64, changes []Change) error {
	if len(changes) == 0 {
		return nil
	}
	// The transaction closes its statements.
	put, putErr := tx.Prepare("INSERT OR REPLACE INTO entries (session, seq, body) VALUES (?, ?, ?)")
	drop, dropErr := tx.Prepare("DELETE FROM pieces WHERE session = ? AND seq = ? AND start >= ?")
	add, addErr := tx.Prepare("INSERT INTO pieces (session, seq, start, text) VALUES (?, ?, ?, ?)")
	if err := errors.Join(putErr, dropErr, addErr); err != nil {
		return err
	}
	for _, change := range changes {
		body, err := json.Marshal(change.Entry)
		if err == nil {
			_, err = put.Exec(session, change.Seq, string(body))
		}
		if err == nil {
			_, err = drop.Exec(session, change.Seq, change.Stored)
		}
		if err == nil && change.Stored < len(change.Text) {
			_, err = add.Exec(session, change.Seq, change.Stored, change.Text[change.Stored:])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Transcript reads a session's entries.
func (r *Registry) Transcript(id string) (entries []transcript.Entry, err error) {
	err = r.use(func(db *sql.DB) error {
		// One snapshot for both reads, since another process may be writing.
		tx, err := db.BeginTx(context.Background(), &sql.TxOptions{ReadOnly: true})
		if err != nil {
			return err
		}
		defer tx.Rollback() //nolint:errcheck // nothing was written
		if entries, err = readEntries(tx, id); err == nil {
			err = readTexts(tx, id, entries)
		}
		if err != nil {
			return fmt.Errorf("the transcript of session %s cannot be read: %w", id, err)
		}
		return nil
	})
	return entries, err
}

const ofSession = " WHERE session = (SELECT key FROM sessions WHERE id = ?) "

var errMissing = errors.New("entries are missing")

func readEntries(tx *sql.Tx, id string) (entries []transcript.Entry, err error) {
	var seq int64
	var body sql.RawBytes
	if err := tx.QueryRow("SELECT coalesce(max(seq), -1) FROM entries"+ofSession, id).Scan(&seq); err != nil {
		return nil, err
	}
	entries = slices.Grow(entries, int(seq)+1)
	rows, err := tx.Query("SELECT seq, body FROM entries"+ofSession+"ORDER BY seq", id)
	err = each(rows, err, func() error {
		if err := rows.Scan(&seq, &body); err != nil {
			return err
		}
		if int(seq) != len(entries) {
			return errMissing
		}
		entries = append(entries, transcript.Entry{Seq: int(seq)})
		return jsonv2.Unmarshal(body, &entries[seq], jsonv1.FormatDurationAsNano(true))
	})
	return entries, err
}

func readTexts(tx *sql.Tx, id string, entries []transcript.Entry) error {
	var seq int64
	var piece string
	var text strings.Builder
	rows, err := tx.Query("SELECT seq, text FROM pieces"+ofSession+"ORDER BY seq, start", id)
	return each(rows, err, func() error {
		if err := rows.Scan(&seq, &piece); err != nil {
			return err
		}
		if int(seq) >= len(entries) {
			return errMissing
		}
		if entries[seq].Text == "" {
			text.Reset()
		}
		text.WriteString(piece)
		entries[seq].Text = text.String()
		return nil
	})
}
