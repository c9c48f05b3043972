package registry

import (
	"context"
	"database/sql"
	"encoding/json"
	"time"

	"battlelab/store/transcript"
)

// Inputs gives, by session id, all that was sent as user input to the sessions active since a time, whoever wrote it.
func (r *Registry) Inputs(ctx context.Context, since time.Time) (map[string][]transcript.Entry, error) {
	inputs := map[string][]transcript.Entry{}
	return inputs, r.use(func(db *sql.DB) error {
		rows, err := db.QueryContext(ctx, `SELECT s.id, e.body,
				(SELECT coalesce(group_concat(text, '' ORDER BY start), '') FROM pieces WHERE session = e.session AND seq = e.seq)
			FROM sessions s CROSS JOIN entries e ON e.session = s.key
			WHERE s.active >= ? AND e.body GLOB '{"kind":"user"*' ORDER BY s.key, e.seq`, since.UnixMilli())
		return each(rows, err, func() error {
			var id string
			var body sql.RawBytes
			var entry transcript.Entry
			if err := rows.Scan(&id, &body, &entry.Text); err != nil {
				return err
			}
			err := json.Unmarshal(body, &entry)
			inputs[id] = append(inputs[id], entry)
			return err
		})
	})
}

// Joined gives the session that took part in each of a harness's conversations, also those that it has since left.
// It is "" where we no longer know, or never kept, who wrote what there.
func (r *Registry) Joined(harness string) (map[string]string, error) {
	sessions, err := r.Adopted(harness)
	if err != nil {
		return nil, err
	}
	return sessions, r.use(func(db *sql.DB) error {
		rows, err := db.Query("SELECT substr(id, length(?1) + 1), session FROM records WHERE kind = 'joined' AND instr(id, ?1) = 1", harness+":")
		return each(rows, err, func() error {
			var conversation, id string
			err := rows.Scan(&conversation, &id)
			if id == "" || sessions[conversation] == "" {
				sessions[conversation] = id
			}
			return err
		})
	})
}

// noteJoined notes that a session takes part in its conversation, and whether we keep who wrote what. Once we do not, that stays so.
func noteJoined(tx *sql.Tx, id string, kept bool) error {
	_, err := tx.Exec(`INSERT INTO records (kind, id, session, body)
		SELECT 'joined', w.harness || ':' || s.conversation, iif(?, s.id, ''), '{}'
		FROM sessions s JOIN workspaces w ON w.id = s.workspace WHERE s.id = ? AND s.conversation != ''
		ON CONFLICT DO UPDATE SET session = '' WHERE excluded.session = '' AND session != ''`, kept, id)
	return err
}

// disown makes those notes outlive a session that is being deleted. They hold only the harness's ids.
func disown(tx *sql.Tx, id string) error {
	if err := noteJoined(tx, id, false); err != nil {
		return err
	}
	_, err := tx.Exec("UPDATE records SET session = '' WHERE kind = 'joined' AND session = ?", id)
	return err
}
