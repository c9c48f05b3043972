package registry

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"

	"battlelab/redact"
	"battlelab/store/transcript"
)

// sweep passes all the stored text through masks, and writes what they change if it is erasing.
type sweep struct {
	Masks
	erasing bool
}

// Inspect passes all the stored text through masks, and changes nothing.
func (r *Registry) Inspect(ctx context.Context, masks Masks) error {
	return r.survey(ctx, func(tx *sql.Tx) error {
		return sweep{Masks: masks}.run(ctx, func(step func(*sql.Tx) error) error { return step(tx) })
	})
}

// Erase stores what masks make of all the stored text, and leaves no trace of what it was. If it
// is interrupted, each session is as it was or erased, and running it again finishes the work.
func (r *Registry) Erase(ctx context.Context, masks Masks) error {
	defer r.Announce()
	// A transaction for each session, so that the live ones can save in between.
	err := r.use(func(db *sql.DB) error {
		return sweep{masks, true}.run(ctx, func(step func(*sql.Tx) error) error { return transact(db, step) })
	})
	return errors.Join(err, r.scrub())
}

func (s sweep) run(ctx context.Context, do func(step func(*sql.Tx) error) error) error {
	var keys []int64
	err := do(func(tx *sql.Tx) error {
		rows, err := tx.Query("SELECT key FROM sessions")
		err = each(rows, err, func() error {
			keys = append(keys, 0)
			return rows.Scan(&keys[len(keys)-1])
		})
		return errors.Join(err, s.history(tx), s.records(tx))
	})
	for _, key := range keys {
		if err = errors.Join(err, context.Cause(ctx)); err != nil {
			break
		}
		err = do(func(tx *sql.Tx) error { return errors.Join(s.record(tx, key), s.entries(tx, key)) })
	}
	return err
}

// entries makes the index anew in any case, since it also has the text that was replaced while it streamed.
func (s sweep) entries(tx *sql.Tx, session int64) error {
	entries, err := readTranscript(readers{tx}, session)
	var changes []Change
	for i, entry := range entries {
		if masked, changed := entry.Mapped(s.Text); changed {
			entries[i], changes = masked, append(changes, Change{Entry: masked})
		}
	}
	if err != nil || !s.erasing {
		return err
	}
	if err := saveEntries(tx, session, changes); err != nil {
		return err
	}
	return reindex(tx, session, entries)
}

func (s sweep) record(tx *sql.Tx, session int64) error {
	var was [4]string
	err := tx.QueryRow("SELECT title, draft, queue, tree FROM sessions WHERE key = ?", session).Scan(&was[0], &was[1], &was[2], &was[3])
	if errors.Is(err, sql.ErrNoRows) {
		return nil // deleted meanwhile
	}
	draft, draftErr := recode(was[1], s.message)
	queue, queueErr := recode(was[2], func(queue *[]Message) {
		for i := range *queue {
			s.message(&(*queue)[i])
		}
	})
	tree, treeErr := recode(was[3], func(tree *[]transcript.Child) {
		for i, child := range *tree {
			(*tree)[i].Title, (*tree)[i].Phase = s.Title(child.Title), s.Title(child.Phase)
		}
	})
	now := [4]string{s.Title(was[0]), draft, queue, tree}
	if err = errors.Join(err, draftErr, queueErr, treeErr); err != nil || !s.erasing || now == was {
		return err
	}
	_, err = tx.Exec("UPDATE sessions SET title = ?, draft = ?, queue = ?, tree = ?, stamp = "+nextStamp+" WHERE key = ?", now[0], now[1], now[2], now[3], session)
	return err
}

func (s sweep) history(tx *sql.Tx) error {
	return s.bodies(tx, "sent", func(was string) (string, error) {
		return recode(was, func(sent *Sent) {
			sent.Title = s.Title(sent.Title)
			s.message(&sent.Message)
		})
	})
}

func (s sweep) records(tx *sql.Tx) error {
	return s.bodies(tx, "records", func(was string) (string, error) {
		now, err := redact.InJSON([]byte(was), s.Text)
		return string(now), err
	})
}

func (s sweep) bodies(tx *sql.Tx, table string, mask func(body string) (string, error)) error {
	changed := map[int64]string{}
	rows, err := tx.Query("SELECT key, body FROM " + table)
	err = each(rows, err, func() error {
		var key int64
		var was string
		if err := rows.Scan(&key, &was); err != nil {
			return err
		}
		now, err := mask(was)
		if s.erasing && now != was {
			changed[key] = now
		}
		return err
	})
	for key, body := range changed {
		if err == nil {
			_, err = tx.Exec("UPDATE "+table+" SET body = ? WHERE key = ?", body, key)
		}
	}
	return err
}

func (s sweep) message(m *Message) {
	masked, _ := transcript.Entry{Text: m.Text, Images: m.Images}.Mapped(s.Text)
	m.Text, m.Images = masked.Text, masked.Images
}

// recode edits a value that is stored as JSON, or as nothing.
func recode[T any](body string, edit func(*T)) (string, error) {
	if body == "" {
		return "", nil
	}
	var value T
	if err := json.Unmarshal([]byte(body), &value); err != nil {
		return "", err
	}
	edit(&value)
	edited, err := json.Marshal(value)
	return string(edited), err
}
