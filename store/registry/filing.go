package registry

import (
	"database/sql"
	"encoding/json"
	"errors"

	"battlelab/store/transcript"
)

// nextStamp is above every stamp so far. The clock keeps it so when the latest session has been deleted.
const nextStamp = "max((SELECT coalesce(max(stamp), 0) + 1 FROM sessions), CAST(unixepoch('subsec') * 1e6 AS INTEGER))"

// file changes one column of a session's row.
func file[T string | bool](r *Registry, id, assignment string, value T) error {
	return r.use(func(db *sql.DB) error {
		_, err := db.Exec("UPDATE sessions SET "+assignment+", stamp = "+nextStamp+" WHERE id = ?", value, id)
		return err
	})
}

// Rename gives a session a title that the harness no longer changes.
func (r *Registry) Rename(id, title string) error {
	defer r.Announce()
	return file(r, id, "named = 1, title = ?", title)
}

// SetArchived moves a session into or out of the archive.
func (r *Registry) SetArchived(id string, archived bool) error {
	defer r.Announce()
	return file(r, id, "archived = ?", archived)
}

// LetRest takes a session off the list of those to resume after a restart.
func (r *Registry) LetRest(id string) error {
	return file(r, id, "details = json_remove(details, ?)", "$.was_live")
}

// Message is a draft or a queued message, with its secrets masked.
type Message struct {
	Text    string             `json:"text"`
	Images  []transcript.Image `json:"images,omitempty"`
	Author  transcript.Author  `json:"author"`
	Command bool               `json:"command,omitempty"`
}

// ifLogged is the value given, or nothing where the session's project keeps no transcripts.
const ifLogged = "iif((SELECT project FROM workspaces WHERE id = workspace) IN " + unloggedProjects + ", '', ?)"

// SaveDraft keeps a session's draft.
func (r *Registry) SaveDraft(id string, draft Message) error {
	defer r.Announce()
	return fileJSON(r, id, "draft = "+ifLogged, draft, draft.Text == "" && len(draft.Images) == 0)
}

// SaveQueue keeps a session's queue.
func (r *Registry) SaveQueue(id string, queue []Message) error {
	return fileJSON(r, id, "queue = "+ifLogged, queue, len(queue) == 0)
}

func fileJSON[T any](r *Registry, id, assignment string, value T, empty bool) error {
	if empty {
		return file(r, id, assignment, "")
	}
	body, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return file(r, id, assignment, string(body))
}

// Unsent reads a session's draft and queue.
func (r *Registry) Unsent(id string) (draft Message, queue []Message, err error) {
	err = r.use(func(db *sql.DB) error {
		var draftBody, queueBody []byte
		row := db.QueryRow("SELECT iif(draft = '', 'null', draft), iif(queue = '', 'null', queue) FROM sessions WHERE id = ?", id)
		if err := row.Scan(&draftBody, &queueBody); err != nil {
			return err
		}
		return errors.Join(json.Unmarshal(draftBody, &draft), json.Unmarshal(queueBody, &queue))
	})
	return draft, queue, err
}

// SaveTree keeps what runs, or ran, below a session.
func (r *Registry) SaveTree(id string, tree []transcript.Child) error {
	return fileJSON(r, id, "tree = ?", tree, len(tree) == 0)
}

// Tree reads what ran below a session.
func (r *Registry) Tree(id string) (tree []transcript.Child, err error) {
	err = r.use(func(db *sql.DB) error {
		var body []byte
		if err := db.QueryRow("SELECT iif(tree = '', 'null', tree) FROM sessions WHERE id = ?", id).Scan(&body); err != nil {
			return err
		}
		return json.Unmarshal(body, &tree)
	})
	return tree, err
}
