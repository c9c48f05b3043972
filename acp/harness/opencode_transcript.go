package harness

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"time"

	_ "modernc.org/sqlite" // the driver

	"battlelab/acp"
	"battlelab/store/transcript"
)

// opencodeDB is the path of the database that has all of OpenCode's conversations. Its other tables hold logins, and are never read.
type opencodeDB string

func opencodeReader(env environ) Reader { return opencodeDatabase(env) }

func opencodeDatabase(env environ) opencodeDB {
	path := cmp.Or(env.get("OPENCODE_DB"), "opencode.db")
	if !filepath.IsAbs(path) {
		path = filepath.Join(env.folder("XDG_DATA_HOME", ".local", "share"), "opencode", path)
	}
	return opencodeDB(path)
}

// query visits the rows of a statement. Even a read-only connection makes a journal and its index if
// there are none, and writes to the index if there is one, so each case gets the option that stops that.
func (path opencodeDB) query(ctx context.Context, statement, id string, visit func(*sql.Rows) error, more ...any) error {
	if _, err := os.Stat(string(path)); errors.Is(err, os.ErrNotExist) {
		return nil
	}
	name := url.URL{Scheme: "file", Path: string(path), RawQuery: "mode=ro&immutable=1"}
	if _, err := os.Stat(string(path) + "-shm"); err == nil {
		name.RawQuery = "mode=ro&readonly_shm=1&_pragma=busy_timeout(2000)"
	}
	db, err := sql.Open("sqlite", name.String())
	if err != nil {
		return err
	}
	defer db.Close()
	rows, err := db.QueryContext(ctx, statement, append(more, sql.Named("id", id))...)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	defer rows.Close()
	for err == nil && rows.Next() {
		err = visit(rows)
	}
	return errors.Join(err, rows.Err())
}

const (
	// A title that still has this form is no name yet.
	opencodeTitle = "iif(s.title LIKE 'New session - %', '', s.title)"
	// A fork has no link to its parent, but its messages keep their times, which come before its own.
	opencodeParent = `coalesce(iif((SELECT min(time_created) FROM message WHERE session_id = s.id) < s.time_created,
		(SELECT o.id FROM session o WHERE o.time_created < s.time_created AND o.project_id = s.project_id AND
			(SELECT min(time_created) FROM message WHERE session_id = o.id) = (SELECT min(time_created) FROM message WHERE session_id = s.id)
			ORDER BY o.time_created LIMIT 1), NULL), '')`
	opencodeList = `SELECT s.id, s.directory, ` + opencodeTitle + `, ` + opencodeParent + `, s.time_updated,
		coalesce((SELECT p.data->>'text' FROM part p WHERE p.data->>'type' = 'text' AND p.data->>'synthetic' IS NOT 1 AND
			p.message_id = (SELECT id FROM message WHERE session_id = s.id ORDER BY time_created, id LIMIT 1) ORDER BY p.id LIMIT 1), '')
		FROM session s WHERE s.parent_id IS NULL AND s.time_archived IS NULL AND EXISTS (SELECT 1 FROM message WHERE session_id = s.id)`
	opencodeSession = `SELECT ` + opencodeTitle + `, ` + opencodeParent + `,
		concat_ws(' ', (SELECT concat(count(*), '/', sum(time_updated)) FROM message WHERE session_id = s.id),
			(SELECT concat(count(*), '/', sum(time_updated)) FROM part WHERE session_id = s.id))
		FROM session s WHERE s.id = :id`
	opencodeMessages = `SELECT m.time_created, m.data,
		(SELECT json_group_array(json(data) ORDER BY id) FROM part WHERE message_id = m.id)
		FROM message m WHERE m.session_id = :id ORDER BY m.time_created, m.id`
)

func (path opencodeDB) List(ctx context.Context, scope Scope) (all []Summary, err error) {
	err = path.query(ctx, opencodeList, "", func(rows *sql.Rows) error {
		var s Summary
		var updated int64
		err := rows.Scan(&s.ID, &s.Dir, &s.Title, &s.Parent, &updated, &s.Opening)
		if s.Updated = time.UnixMilli(updated); scope.Holds(s.Dir) {
			all = append(all, s)
		}
		return err
	})
	return all, err
}

func (path opencodeDB) Open(conversation, _ string) (Transcript, error) {
	return &opencodeTranscript{db: path, id: conversation}, nil
}

// InUse cannot tell: OpenCode leaves no sign.
func (opencodeDB) InUse() []string { return nil }

// opencodeTranscript reads the messages again only when one has changed.
type opencodeTranscript struct {
	db        opencodeDB
	id, stamp string
	past      Past
}

func (t *opencodeTranscript) Read() (Past, error) {
	var title, parent, stamp string
	err := t.db.query(context.Background(), opencodeSession, t.id, func(rows *sql.Rows) error { return rows.Scan(&title, &parent, &stamp) })
	if err == nil && stamp != t.stamp {
		var s story
		if err = t.db.query(context.Background(), opencodeMessages, t.id, s.opencodeMessage); err == nil {
			t.past, t.stamp = s.told(), stamp
		}
	}
	if err == nil && len(t.past.Moments) == 0 {
		err = ErrNoTranscript
	}
	t.past.Title, t.past.Parent = title, parent
	return t.past, err
}

type opencodePart struct {
	Type, Text, Tool, CallID string
	Synthetic                bool
	State                    struct {
		Status, Output, Error string
		Input                 json.RawMessage
		Metadata              struct{ Exit *int }
	}
}

const opencodeAborted = "MessageAbortedError"

type opencodeMessage struct {
	Role, Agent string
	// Summary is true for a compaction's, and an object in a user's message.
	Summary bool
	Tokens  struct {
		Input int
		Cache struct{ Read int }
	}
	Error struct {
		Name string
		Data struct{ Message string }
	}
}

func (s *story) opencodeMessage(rows *sql.Rows) error {
	var created int64
	var data, partsData sql.RawBytes
	if err := rows.Scan(&created, &data, &partsData); err != nil {
		return err
	}
	message, parts := acp.Peek[opencodeMessage]([]byte(data)), acp.Peek[[]opencodePart]([]byte(partsData))
	text := lines(parts, func(p opencodePart) string {
		if p.Type != "text" || p.Synthetic {
			return ""
		}
		return p.Text
	})
	switch s.now = time.UnixMilli(created); {
	case message.Role == "user":
		s.Mode = cmp.Or(message.Agent, s.Mode)
		s.prompt(orPicture(text, len(parts) > 0 && parts[0].Type == "file"))
	case message.Summary:
		s.compacted(text)
	default:
		s.opencodeReply(parts)
	}
	s.uses(message.Tokens.Input + message.Tokens.Cache.Read)
	if message.Error.Name == opencodeAborted {
		s.end(transcript.StopCancelled)
	} else if message.Error.Name != "" {
		s.fail(cmp.Or(message.Error.Data.Message, message.Error.Name))
	}
	return nil
}

func (s *story) opencodeReply(parts []opencodePart) {
	for _, part := range parts {
		switch state := part.State; part.Type {
		case "text":
			s.say(transcript.KindAgent, part.Text)
		case "reasoning":
			s.say(transcript.KindThought, part.Text)
		case "tool":
			s.call(part.CallID, part.Tool, state.Input)
			if state.Status == "completed" || state.Status == "error" {
				s.result(part.CallID, cmp.Or(state.Output, state.Error), state.Status == "error", state.Metadata.Exit)
			}
		}
	}
}
