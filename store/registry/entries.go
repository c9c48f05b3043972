package registry

import (
	"database/sql"
	"encoding/json"
	"errors"
	"slices"

	"battlelab/store/transcript"
)

// Change is a new or changed entry.
type Change struct {
	transcript.Entry
	// Stored is how many bytes at the start of the text were saved before.
	Stored int
}

// scribe writes a session's entries and their index. The transaction closes its statements.
type scribe struct {
	*indexer
	put, measure, drop, extend *sql.Stmt
	// count is how many entries are stored.
	count int
}

func newScribe(tx *sql.Tx, session int64) (*scribe, error) {
	s := &scribe{}
	var failures [6]error
	s.indexer, failures[0] = openIndex(tx, session)
	s.count, failures[1] = countEntries(tx, session)
	s.put, failures[2] = tx.Prepare("INSERT INTO entries VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET body = excluded.body WHERE body != excluded.body")
	s.measure, failures[3] = tx.Prepare(`SELECT coalesce((SELECT start + octet_length(text) FROM pieces
		WHERE session = ? AND seq = ? ORDER BY start DESC LIMIT 1), 0)`)
	s.drop, failures[4] = tx.Prepare("DELETE FROM pieces WHERE session = ? AND seq = ?")
	s.extend, failures[5] = tx.Prepare("INSERT INTO pieces (session, seq, start, text) VALUES (?, ?, ?, ?)")
	return s, errors.Join(failures[:]...)
}

func saveEntries(tx *sql.Tx, session int64, changes []Change) error {
	if len(changes) == 0 {
		return nil
	}
	s, err := newScribe(tx, session)
	if err != nil {
		return err
	}
	for _, change := range changes {
		for _, c := range append(s.gapBefore(change.Entry), change) {
			if err := s.write(c); err != nil {
				return err
			}
		}
	}
	return s.flush()
}

// gapBefore stands in for the entries that went by while the project kept no transcripts: one notice, and blanks.
func (s *scribe) gapBefore(next transcript.Entry) []Change {
	if next.Seq <= s.count {
		return nil
	}
	gap := slices.Repeat([]Change{{Entry: transcript.Entry{Kind: transcript.KindAgent, At: next.At}}}, next.Seq-s.count)
	for i := range gap {
		gap[i].Seq = s.count + i
	}
	gap[0].Kind, gap[0].Level = transcript.KindNotice, transcript.Info
	gap[0].Text = "Part of the conversation is missing here: the project was keeping no transcripts."
	return gap
}

func (s *scribe) write(change Change) error {
	if err := s.writeBody(change.Entry); err != nil {
		return err
	}
	from, err := s.keepPrefix(change)
	s.count = max(s.count, change.Seq+1)
	if err != nil || from == len(change.Text) {
		return err
	}
	if _, err := s.extend.Exec(s.session, change.Seq, from, change.Text[from:]); err != nil {
		return err
	}
	return s.add(change.Entry, change.Text, from)
}

func (s *scribe) writeBody(entry transcript.Entry) error {
	body, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	result, err := s.put.Exec(s.session, entry.Seq, string(body))
	if err != nil {
		return err
	}
	if written, err := result.RowsAffected(); written == 0 {
		return err
	}
	return s.addDetails(entry)
}

// keepPrefix says how much of a text need not be written, and drops what is stored if that is none. What was
// saved before may not be what is there: an erasure has shortened it, or the project kept no transcripts then.
func (s *scribe) keepPrefix(change Change) (length int, err error) {
	if change.Seq >= s.count {
		return 0, nil
	}
	if change.Stored > 0 {
		if err := s.measure.QueryRow(s.session, change.Seq).Scan(&length); err != nil || length == change.Stored {
			return length, err
		}
	}
	_, err = s.drop.Exec(s.session, change.Seq)
	return 0, err
}
