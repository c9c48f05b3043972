package registry

import (
	"database/sql"
	"encoding/json"
	"time"
)

// SentKept is how many messages the sent history holds.
const SentKept = 1000

// Sent is a message in the sent history, with its secrets masked.
type Sent struct {
	Session string `json:"-"`
	// Project decides whether the message is kept at all.
	Project string `json:"-"`
	// Title is the session's, as it was then.
	Title string    `json:"title"`
	At    time.Time `json:"at"`
	Message
}

// AddSent appends to the sent history, and drops its oldest messages.
func (r *Registry) AddSent(messages []Sent) error {
	return r.use(func(db *sql.DB) error {
		return transact(db, func(tx *sql.Tx) error {
			for _, message := range messages {
				body, err := json.Marshal(message)
				if err == nil {
					_, err = tx.Exec("INSERT INTO sent (session, body) SELECT ?, ? WHERE ? NOT IN "+unloggedProjects, message.Session, string(body), message.Project)
				}
				if err != nil {
					return err
				}
			}
			_, err := tx.Exec("DELETE FROM sent WHERE key <= (SELECT max(key) FROM sent) - ?", SentKept)
			return err
		})
	})
}

// Sent lists the latest messages, newest first.
func (r *Registry) Sent(most int) (all []Sent, err error) {
	err = r.use(func(db *sql.DB) error {
		rows, err := db.Query("SELECT session, body FROM sent ORDER BY key DESC LIMIT ?", most)
		return each(rows, err, func() error {
			all = append(all, Sent{})
			message := &all[len(all)-1]
			var body sql.RawBytes
			if err := rows.Scan(&message.Session, &body); err != nil {
				return err
			}
			return json.Unmarshal(body, message)
		})
	})
	return all, err
}
