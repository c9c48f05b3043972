package registry

import (
	"database/sql"

	"github.com/gofrs/flock"
)

// Adopted gives the id of the session that each of a harness's conversations belongs to.
func (r *Registry) Adopted(harness string) (map[string]string, error) {
	sessions := map[string]string{}
	return sessions, r.use(func(db *sql.DB) error {
		rows, err := db.Query("SELECT s.conversation, s.id FROM sessions s JOIN workspaces w ON w.id = s.workspace WHERE w.harness = ?", harness)
		return each(rows, err, func() error {
			var conversation, id string
			err := rows.Scan(&conversation, &id)
			sessions[conversation] = id
			return err
		})
	})
}

// Owner gives the id of the session that a conversation belongs to, or "".
func (r *Registry) Owner(harness, conversation string) (string, error) {
	found, err := r.sessions("WHERE s.conversation = ? AND w.harness = ? LIMIT 1", conversation, harness)
	if len(found) == 0 {
		return "", err
	}
	return found[0].ID, nil
}

// Adopt stores a new session for a conversation that the harness already has, unless that
// belongs to a session. Either way it gives the id of the one session that has it.
func (r *Registry) Adopt(s Session, changes []Change) (id string, err error) {
	if err := r.use(func(*sql.DB) error { return nil }); err != nil {
		return "", err
	}
	turn := flock.New(r.path() + ".adopt.lock")
	if err := turn.Lock(); err != nil {
		return "", err
	}
	defer turn.Close()
	if id, err = r.Owner(s.Harness, s.Conversation); id != "" || err != nil {
		return id, err
	}
	defer r.Announce()
	return s.ID, r.Save(s, changes)
}
