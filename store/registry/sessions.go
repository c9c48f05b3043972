package registry

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"time"

	jsonv2 "github.com/go-json-experiment/json"

	"battlelab/store/transcript"
)

// Workspace is a directory and the harness chosen for it.
type Workspace struct {
	Dir, Harness string
	// Project is the directory that the rail groups it under.
	Project string
}

// Session is the record of one conversation.
type Session struct {
	ID string
	Workspace
	// Conversation is the harness's own id for it.
	Conversation    string
	Title           string
	Created, Active time.Time
	Details
	Filing
}

// Filing is the part of a session's record that any process may change, and that [Registry.Save] leaves alone.
type Filing struct {
	// Named is set once the user has taken the title over from the harness.
	Named, Archived, HasDraft bool
}

// Launch is what a session was launched with. Empty values were left to the harness.
type Launch struct {
	Model  string `json:"model,omitempty"`
	Effort string `json:"effort,omitempty"`
	Mode   string `json:"mode,omitempty"`
}

// Details is the part of a session's record that is never searched or sorted by.
type Details struct {
	Loadout string `json:"loadout,omitempty"`
	Launch  Launch `json:"launch,omitzero"`
	// Branch is that of the git worktree that it was launched in, if any. It is safe to show.
	Branch string `json:"branch,omitempty"`
	// Kits names the kits that it was launched with, and Learns those of them that had self-learning on.
	Kits   []string `json:"kits,omitempty"`
	Learns []string `json:"learns,omitempty"`
	// Equipped is set where a record holds the instructions, environment and servers that it was launched with.
	Equipped bool `json:"equipped,omitempty"`
	// Briefed is set once those instructions have gone ahead of a message.
	Briefed bool `json:"briefed,omitempty"`
	// HandedFrom is the id of the session whose handoff began this one.
	HandedFrom string `json:"handed_from,omitempty"`
	// Parent is the id of the session that this one was opened for, and Depth counts the sessions above it.
	Parent string `json:"parent,omitempty"`
	Depth  int    `json:"depth,omitempty"`
	// Glyph numbers, from 1, the sign that tells the session from its neighbours. With 0 it follows from the id.
	Glyph int `json:"glyph,omitempty"`
	// Terminal is set where the session runs in the harness's own UI, and not over ACP.
	Terminal bool `json:"terminal,omitempty"`
	// Below counts what runs, or ran, below the session.
	Below int `json:"below,omitempty"`
	// WasLive is set while a workbench has a process behind the session, and stays set if the workbench ends first.
	WasLive bool `json:"was_live,omitempty"`
	// Model, Effort and Mode are the values last in force.
	Model  string `json:"model,omitempty"`
	Effort string `json:"effort,omitempty"`
	Mode   string `json:"mode,omitempty"`
	// MadeToAsk is set where a launch, and not the mode, made the harness ask before acting.
	MadeToAsk bool `json:"made_to_ask,omitempty"`
	// CanFork is set where the harness has said that it copies conversations.
	CanFork bool `json:"can_fork,omitempty"`
	// Prompted is set once the harness has taken a message. Until then, most have nothing to reopen.
	Prompted bool             `json:"prompted,omitempty"`
	Usage    transcript.Usage `json:"usage,omitzero"`
	// Saves counts the writes, which tells a reader whether its copy is still good.
	Saves int `json:"saves,omitempty"`
}

const selectSessions = `SELECT s.id, w.dir, w.harness, w.project, s.conversation, s.title, s.created, s.active, s.details,
		s.named, s.archived, s.draft != ''
	FROM sessions s JOIN workspaces w ON w.id = s.workspace `

func (s *Session) scan(rows *sql.Rows) error {
	var created, active int64
	var details sql.RawBytes
	if err := rows.Scan(&s.ID, &s.Dir, &s.Harness, &s.Project, &s.Conversation, &s.Title, &created, &active, &details,
		&s.Named, &s.Archived, &s.HasDraft); err != nil {
		return err
	}
	s.Created, s.Active = time.UnixMilli(created), time.UnixMilli(active)
	return jsonv2.Unmarshal(details, &s.Details, asWritten)
}

func (r *Registry) sessions(clause string, args ...any) ([]Session, error) {
	// A record is large, so growing a list of them would cost as much as reading them.
	var found []*Session
	err := r.use(func(db *sql.DB) error {
		rows, err := db.Query(selectSessions+clause, args...)
		return each(rows, err, func() error {
			found = append(found, &Session{})
			return found[len(found)-1].scan(rows)
		})
	})
	if err != nil || found == nil {
		return nil, err
	}
	all := make([]Session, len(found))
	for i, s := range found {
		all[i] = *s
	}
	return all, nil
}

// Sessions lists every session, the last active first.
func (r *Registry) Sessions() ([]Session, error) { return r.sessions("ORDER BY s.active DESC") }

// Neighbours lists sessions of a workspace's harness that are not archived: its project's first, and the last active first.
func (r *Registry) Neighbours(w Workspace, most int) ([]Session, error) {
	// Two walks down the index of activity stop early, where one ordering would sort every session.
	const latest = `WHERE s.workspace IN (SELECT id FROM workspaces WHERE harness = ? AND (project = ?) = ?) AND NOT s.archived
		ORDER BY s.active DESC LIMIT ?`
	near, err := r.sessions(latest, w.Harness, w.Project, true, most)
	if err != nil {
		return nil, err
	}
	far, err := r.sessions(latest, w.Harness, w.Project, false, most-len(near))
	return append(near, far...), err
}

// Children lists the sessions that were opened for one, the oldest first.
func (r *Registry) Children(parent string) ([]Session, error) {
	return r.sessions("WHERE instr(s.details, ?) ORDER BY s.created", `"parent":"`+parent+`"`)
}

// Find returns the session whose id is, or alone begins with, prefix.
func (r *Registry) Find(prefix string) (Session, error) {
	found, err := r.sessions("WHERE s.id >= ?1 AND s.id < ?1 || '~' LIMIT 2", prefix)
	switch {
	case err != nil:
		return Session{}, err
	case len(found) == 0 || prefix == "":
		return Session{}, fmt.Errorf("no session's id begins with %q", prefix)
	case len(found) > 1:
		return Session{}, fmt.Errorf("several sessions' ids begin with %q; give more of the id", prefix)
	}
	return found[0], nil
}

// Save writes a session's record, and its workspace if that is new, together with changes to its transcript.
// A project that keeps no transcripts gets only the record, with no new title unless the user gave it.
func (r *Registry) Save(s Session, changes []Change) error {
	details, err := json.Marshal(s.Details)
	if err != nil {
		return err
	}
	return r.use(func(db *sql.DB) error {
		return transact(db, func(tx *sql.Tx) error {
			_, err := tx.Exec("INSERT OR IGNORE INTO workspaces (dir, harness, project) VALUES (?, ?, ?)", s.Dir, s.Harness, s.Project)
			if err != nil {
				return err
			}
			var unlogged bool
			if err := tx.QueryRow("SELECT ? IN "+unloggedProjects, s.Project).Scan(&unlogged); err != nil {
				return err
			}
			if unlogged && !s.Named {
				s.Title = ""
			}
			var key int64
			err = tx.QueryRow(`INSERT INTO sessions (id, workspace, conversation, title, created, active, details, named, stamp)
				VALUES (?, (SELECT id FROM workspaces WHERE dir = ? AND harness = ?), ?, ?, ?, ?, ?, ?, `+nextStamp+`)
				ON CONFLICT (id) DO UPDATE SET conversation = excluded.conversation, title = iif(named OR excluded.title = '', title, excluded.title),
					active = excluded.active, details = excluded.details, stamp = excluded.stamp
				RETURNING key`,
				s.ID, s.Dir, s.Harness, s.Conversation, s.Title, s.Created.UnixMilli(), s.Active.UnixMilli(), string(details), s.Named).Scan(&key)
			if err == nil {
				err = noteJoined(tx, s.ID, !unlogged)
			}
			if err != nil || unlogged {
				return err
			}
			return saveEntries(tx, key, changes)
		})
	})
}
