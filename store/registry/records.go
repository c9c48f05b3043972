package registry

import (
	"database/sql"
	"encoding/json"
	"errors"
	"os"
)

// Records are the values of one kind that a feature keeps, as JSON, each under an id.
// Their text must be masked already. An erase masks it again, and an id is never text from outside.
type Records[T any] struct {
	registry      *Registry
	kind, session string
}

// RecordsOf returns the records of a kind. A kind's name, once released, does not change.
func RecordsOf[T any](r *Registry, kind string) Records[T] {
	return Records[T]{registry: r, kind: kind}
}

// Of makes what is written through the result go when a session is deleted.
func (r Records[T]) Of(session string) Records[T] {
	r.session = session
	return r
}

// Get reads a record.
func (r Records[T]) Get(id string) (value T, found bool, err error) {
	values, err := r.read("AND id = ?", r.kind, id)
	if len(values) == 0 {
		return value, false, err
	}
	return values[0], true, err
}

// All lists the records, oldest first.
func (r Records[T]) All() ([]T, error) { return r.read("ORDER BY key", r.kind) }

func (r Records[T]) read(clause string, args ...any) (values []T, err error) {
	if _, err := os.Stat(r.registry.path()); errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	err = r.registry.use(func(db *sql.DB) error {
		rows, err := db.Query("SELECT body FROM records WHERE kind = ? "+clause, args...)
		return each(rows, err, func() error {
			var body sql.RawBytes
			if err := rows.Scan(&body); err != nil {
				return err
			}
			values = append(values, *new(T))
			return json.Unmarshal(body, &values[len(values)-1])
		})
	})
	if err != nil {
		return nil, err
	}
	return values, nil
}

// Put writes a record.
func (r Records[T]) Put(id string, value T) error {
	_, err := r.Change(id, func(stored *T) error {
		*stored = value
		return nil
	})
	return err
}

// Change edits a record, or the zero value, with no other process in between. After an error from change,
// which is returned as it is, nothing is written. change must not use the registry.
func (r Records[T]) Change(id string, change func(*T) error) (value T, err error) {
	var refusal error
	err = r.registry.use(func(db *sql.DB) error {
		return transact(db, func(tx *sql.Tx) error {
			var body []byte
			err := tx.QueryRow("SELECT coalesce((SELECT body FROM records WHERE kind = ? AND id = ?), 'null')", r.kind, id).Scan(&body)
			if err = errors.Join(err, json.Unmarshal(body, &value)); err != nil {
				return err
			}
			if refusal = change(&value); refusal != nil {
				return nil
			}
			if body, err = json.Marshal(value); err != nil {
				return err
			}
			_, err = tx.Exec("INSERT INTO records (kind, id, session, body) VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET body = excluded.body",
				r.kind, id, r.session, string(body))
			return err
		})
	})
	if refusal != nil {
		return value, refusal
	}
	return value, err
}

// Delete removes a record, if it is there.
func (r Records[T]) Delete(id string) error {
	return r.registry.use(func(db *sql.DB) error {
		_, err := db.Exec("DELETE FROM records WHERE kind = ? AND id = ?", r.kind, id)
		return err
	})
}
