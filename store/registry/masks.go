package registry

import (
	"database/sql"
	"encoding/json"
	"time"
)

// Mask says where secrets sit in a message that a harness was sent, so that they can be found again in its copy.
// It holds none of the message's text, and nothing derived from a secret but its length. It outlives its session.
type Mask struct {
	// ID also salts Frame. A fork has its parent's masks, under the same ids.
	ID           string    `json:"-"`
	Conversation string    `json:"-"`
	At           time.Time `json:"at"`
	// Length and Spans count the message's characters without its white space, which harnesses change.
	Length int    `json:"length"`
	Spans  []Span `json:"spans"`
	// Frame is a hash of all the characters outside the spans.
	Frame []byte `json:"frame"`
}

// Span is where one secret sits.
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// AddMask keeps a mask.
func (r *Registry) AddMask(harness string, mask Mask) error {
	body, err := json.Marshal(mask)
	if err != nil {
		return err
	}
	return r.exec("INSERT INTO masks VALUES (?, ?, ?, ?)", harness, mask.Conversation, mask.ID, string(body))
}

// DropMask takes back the mask of a message that was never delivered.
func (r *Registry) DropMask(id string) error { return r.exec("DELETE FROM masks WHERE id = ?", id) }

// CopyMasks gives a fork the masks of its parent.
func (r *Registry) CopyMasks(harness, parent, fork string) error {
	return r.exec("INSERT OR IGNORE INTO masks SELECT harness, ?, id, body FROM masks WHERE harness = ? AND conversation = ?", fork, harness, parent)
}

// Masks lists the masks of all of a harness's conversations, the oldest first.
func (r *Registry) Masks(harness string) (all []Mask, err error) {
	err = r.use(func(db *sql.DB) error {
		rows, err := db.Query("SELECT conversation, id, body FROM masks WHERE harness = ? ORDER BY rowid", harness)
		return each(rows, err, func() error {
			var mask Mask
			var body []byte
			if err := rows.Scan(&mask.Conversation, &mask.ID, &body); err != nil {
				return err
			}
			err := json.Unmarshal(body, &mask)
			all = append(all, mask)
			return err
		})
	})
	return all, err
}

func (r *Registry) exec(statement string, args ...any) error {
	return r.use(func(db *sql.DB) error {
		_, err := db.Exec(statement, args...)
		return err
	})
}
