package registry

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"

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
	drop, dropErr := tx.Prepare("DELETE FROM pieces WHERE session = ? AND seq = ?")
	add, addErr := tx.Prepare("INSERT INTO pieces (session, seq, start, text) VALUES (?, ?, ?, ?)")
	if err := errors.Join(putErr, dropErr, addErr); err != nil {
		return err
	}
	for _, change := range changes {
		body, err := json.Marshal(change.Entry)
		if err == nil {
			_, err = put.Exec(session, change.Seq, string(body))
		}
		if err == nil && change.Stored == 0 && change.Rewrites > 0 {
			_, err = drop.Exec(session, change.Seq)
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
		rows, err := db.Query(`SELECT e.seq, e.body,
				(SELECT coalesce(group_concat(text, '' ORDER BY start), '') FROM pieces p WHERE p.session = e.session AND p.seq = e.seq)
			FROM entries e WHERE e.session = (SELECT key FROM sessions WHERE id = ?) ORDER BY e.seq`, id)
		entries, err = collect(rows, err, func(rows *sql.Rows) (entry transcript.Entry, err error) {
			var body sql.RawBytes
			if err := rows.Scan(&entry.Seq, &body, &entry.Text); err != nil {
				return entry, err
			}
			return entry, json.Unmarshal(body, &entry)
		})
		if err == nil && len(entries) > 0 && entries[len(entries)-1].Seq != len(entries)-1 {
			return fmt.Errorf("the transcript of session %s is damaged: entries are missing", id)
		}
		return err
	})
	return entries, err
}
