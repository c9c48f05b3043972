package harness

import (
	"cmp"
	"context"
	"database/sql"
	"strings"
	"time"

	"battlelab/store/lazy"
	"battlelab/store/transcript"
)

// opencodeGap is the longest that OpenCode is given to write its next message. It records no end of a turn as such.
const opencodeGap = 10 * time.Second

const (
	opencodeFamily = `WITH RECURSIVE family(id, depth) AS
		(SELECT :id, 0 UNION ALL SELECT s.id, depth + 1 FROM session s JOIN family f ON s.parent_id = f.id WHERE depth < 32) `
	// Only the parts of a reply that is still being written can change.
	opencodeOldestOpen = opencodeFamily + `SELECT time_created FROM message WHERE session_id IN (SELECT id FROM family) AND
		time_created >= :since AND data->>'role' = 'assistant' AND data->>'$.time.completed' IS NULL ORDER BY time_created LIMIT 1`
	// A task call names its child. The report of a background one comes as a message in the user's name.
	opencodeTasks = opencodeFamily + `SELECT session_id, coalesce(data->>'callID', ''),
		coalesce(data->>'$.state.metadata.sessionId', ''), data->>'$.state.metadata.background' IS 1,
		CASE WHEN data->>'$.state.error' IN ('Task cancelled', 'Tool execution aborted') THEN 'cancelled'
			ELSE coalesce(data->>'$.state.status', substr(data->>'text', 1, 120), '') END,
		coalesce(data->>'$.state.time.end', time_created)
		FROM part WHERE message_id IN (SELECT id FROM message WHERE time_created >= :since AND
				session_id IN (SELECT s.parent_id FROM family JOIN session s USING (id) WHERE depth > 0)) AND
			(data->>'tool' = 'task' OR data->>'synthetic' IS 1 AND data->>'text' LIKE '<task id=%')
		ORDER BY time_created, id`
	opencodeMembers = opencodeFamily + `SELECT s.id, iif(depth > 1, s.parent_id, ''), s.title, s.time_created,
		coalesce((SELECT used FROM (SELECT time_created, (data->>'$.tokens.input') + (data->>'$.tokens.cache.read') AS used
			FROM message WHERE session_id = s.id) WHERE used > 0 ORDER BY time_created DESC LIMIT 1), 0),
		coalesce(m.time_created, s.time_created),
		max(coalesce(m.time_updated, s.time_created), coalesce((SELECT max(time_updated) FROM part WHERE message_id = m.id), 0)),
		m.data->>'role' IS 'assistant', m.data->>'$.time.completed' IS NOT NULL,
		coalesce(m.data->>'finish', ''), coalesce(m.data->>'$.error.name', '')
		FROM family JOIN session s USING (id) LEFT JOIN message m
			ON m.id = (SELECT id FROM message WHERE session_id = s.id ORDER BY time_created DESC, id DESC LIMIT 1)
		ORDER BY s.time_created, depth`
)

// opencodeBelow reads the sessions below one from the database. The wire names a child only once it has ended.
type opencodeBelow struct {
	db opencodeDB
	id string
	// tasks has what each child's parent last noted of it. Messages from before since, in milliseconds, have no more news.
	tasks map[string]opencodeTask
	since int64
	// woken is when a background child last reported to the session, and last is the session's newest message.
	woken time.Time
	last  opencodeLast
	talks map[string]Transcript
}

type opencodeTask struct {
	call string
	// status is Pending while the child is in the background.
	status transcript.Status
	at     time.Time
}

// opencodeLast is a session's newest message.
type opencodeLast struct {
	created, changed time.Time
	reply, complete  bool
	finish, failure  string
}

func newOpencodeBelow(env environ, conversation, _ string) Below {
	return &opencodeBelow{db: opencodeDatabase(env), id: conversation, tasks: map[string]opencodeTask{}, talks: map[string]Transcript{}}
}

// Children reads the tasks first, so that a child's report is never seen without the turn that it begins.
func (b *opencodeBelow) Children() (children []transcript.Child, err error) {
	if err := b.readTasks(); err != nil {
		return nil, err
	}
	err = b.db.query(context.Background(), opencodeMembers, b.id, func(rows *sql.Rows) error {
		var child transcript.Child
		var last opencodeLast
		var started, created, changed int64
		if err := rows.Scan(&child.ID, &child.Parent, &child.Title, &started, &child.Tokens,
			&created, &changed, &last.reply, &last.complete, &last.finish, &last.failure); err != nil {
			return err
		}
		if last.created, last.changed = time.UnixMilli(created), time.UnixMilli(changed); child.ID == b.id {
			b.last = last
			return nil
		}
		task := b.tasks[child.ID]
		child.Title, _, _ = strings.Cut(child.Title, " (@")
		child.Call, child.Status, child.Started, child.Heard = task.call, task.outcome(last), time.UnixMilli(started), last.changed
		if !child.Running() {
			child.Ended = last.changed
		}
		children = append(children, child)
		return nil
	})
	return children, err
}

func (b *opencodeBelow) readTasks() error {
	ctx, since := context.Background(), sql.Named("since", b.since)
	recent := time.Now().Add(-opencodeGap).UnixMilli()
	open := recent
	if err := b.db.query(ctx, opencodeOldestOpen, b.id, func(rows *sql.Rows) error { return rows.Scan(&open) }, since); err != nil {
		return err
	}
	if err := b.db.query(ctx, opencodeTasks, b.id, b.noteTask, since); err != nil {
		return err
	}
	b.since = min(open, recent)
	return nil
}

var (
	opencodeReport = lazy.Regexp(`^<task id="([^"]+)" state="(\w+)"`)
	opencodeEnds   = map[string]transcript.Status{"completed": transcript.Completed, "error": transcript.Failed, "cancelled": transcript.Cancelled}
)

func (b *opencodeBelow) noteTask(rows *sql.Rows) error {
	var parent, call, child, state string
	var background bool
	var at int64
	if err := rows.Scan(&parent, &call, &child, &background, &state, &at); err != nil {
		return err
	}
	task := opencodeTask{status: cmp.Or(opencodeEnds[state], transcript.InProgress), at: time.UnixMilli(at)}
	if report := opencodeReport().FindStringSubmatch(state); report != nil {
		child, task.status = report[1], opencodeEnds[report[2]]
		if parent == b.id {
			b.woken = task.at
		}
	} else if background {
		task.status = transcript.Pending
	}
	// A later call can give the same child more to do.
	if was := b.tasks[child]; !task.at.Before(was.at) {
		task.call = cmp.Or(was.call, call)
		b.tasks[child] = task
	}
	return nil
}

// outcome takes the parent's word, unless the child has gone on since.
func (t opencodeTask) outcome(last opencodeLast) transcript.Status {
	switch {
	case last.failure == opencodeAborted:
		return transcript.Cancelled
	case t.status.Finished() && !last.created.After(t.at):
		return t.status
	case t.status == transcript.InProgress, last.open(), time.Since(last.changed) < opencodeGap && (!t.status.Finished() || last.finish != "stop"):
		return transcript.InProgress // its next message, or its report, is still to come
	case last.failure != "":
		return transcript.Failed
	case last.finish == "stop":
		return transcript.Completed
	}
	return transcript.Cancelled
}

// open reports whether a reply is being written, or is about to be.
func (m opencodeLast) open() bool {
	if m.reply {
		return !m.complete && m.failure == ""
	}
	return time.Since(m.changed) < opencodeGap
}

func (b *opencodeBelow) Awake(since time.Time) bool { return b.woken.After(since) && b.last.open() }

func (b *opencodeBelow) Conversation(child string) (Past, error) {
	if b.talks[child] == nil {
		b.talks[child] = &opencodeTranscript{db: b.db, id: child}
	}
	return b.talks[child].Read()
}
