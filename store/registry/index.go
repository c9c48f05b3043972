package registry

import (
	"database/sql"
	"errors"

	"battlelab/store/registry/grams"
	"battlelab/store/transcript"
)

const (
	// stretch is how much text goes into a block between looks at whether it is full.
	stretch = 2000
	// blockEntries bounds a block whose text repeats itself, and so never fills it.
	blockEntries = 256
)

// span is the entries from first to last, both included.
type span struct{ first, last int }

// indexer adds to a session's blocks. A block is a filter of text that was stored at about the same
// time, with the entries that the text is in. Text that has since been replaced only costs a wasted look.
type indexer struct {
	tx      *sql.Tx
	session int64
	// The rest is the session's last block. Its key is 0 until it has been written.
	key int64
	span
	earliest, latest int64
	filter           grams.Filter
	used             bool
}

func openIndex(tx *sql.Tx, session int64) (*indexer, error) {
	x := &indexer{tx: tx, session: session}
	var stored []byte
	err := tx.QueryRow("SELECT key, first, last, earliest, latest, grams FROM blocks WHERE session = ? ORDER BY key DESC LIMIT 1", session).
		Scan(&x.key, &x.first, &x.last, &x.earliest, &x.latest, &stored)
	if errors.Is(err, sql.ErrNoRows) {
		return x, nil
	}
	x.filter.Load(stored)
	x.used = true
	return x, err
}

// addDetails indexes all of an entry but its Text.
func (x *indexer) addDetails(entry transcript.Entry) (err error) {
	entry.Text = ""
	for text := range entry.Texts {
		err = errors.Join(err, x.add(entry, text, 0))
	}
	return err
}

// add indexes one of an entry's texts from an offset on.
func (x *indexer) add(entry transcript.Entry, text string, from int) error {
	at := entry.At.UnixMilli()
	for ; from < len(text); from += stretch {
		if x.filter.Full() || x.used && entry.Seq > x.last && entry.Seq%blockEntries == 0 {
			if err := x.flush(); err != nil {
				return err
			}
			*x = indexer{tx: x.tx, session: x.session}
		}
		if !x.used {
			x.span, x.earliest, x.latest, x.used = span{entry.Seq, entry.Seq}, at, at, true
		}
		x.span = span{min(x.first, entry.Seq), max(x.last, entry.Seq)}
		x.earliest, x.latest = min(x.earliest, at), max(x.latest, at)
		x.filter.Add(text[max(from-grams.Overlap, 0):min(from+stretch, len(text))])
	}
	return nil
}

func (x *indexer) flush() error {
	if !x.used {
		return nil
	}
	_, err := x.tx.Exec(`INSERT INTO blocks VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
		first = excluded.first, last = excluded.last, earliest = excluded.earliest, latest = excluded.latest, grams = excluded.grams`,
		x.key, x.session, x.first, x.last, x.earliest, x.latest, x.filter.Bytes())
	return err
}

func reindex(tx *sql.Tx, session int64, entries []transcript.Entry) error {
	if _, err := tx.Exec("DELETE FROM blocks WHERE session = ?", session); err != nil {
		return err
	}
	x := &indexer{tx: tx, session: session}
	for _, entry := range entries {
		if err := errors.Join(x.addDetails(entry), x.add(entry, entry.Text, 0)); err != nil {
			return err
		}
	}
	return x.flush()
}
