package harness

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"path/filepath"
	"time"
)

func (p projectLogs) Prompts(ctx context.Context, recent Recent, visit func(Prompt)) error {
	open := func(path string) promptLog {
		return promptLog{
			keep: func(head []byte) int {
				return keepIf(mentions(head, `"type":"user"`, `"queued_command"`) && !mentions(head, `"tool_use_id"`, `"type":"api-request`))
			},
			fold:   p.newFold(),
			source: func(s *story) (Source, bool) { return Source{ID: logName(path), Dir: s.dir, Parent: s.Parent}, true },
		}
	}
	return errors.Join(listable(p.projects), siftLogs(ctx, recent, glob(p.projects, "*/"+p.inside+"*.jsonl"), open, visit))
}

// Archived finds the logs that Qwen has moved into an archive, and those that the web app has moved out of Claude's projects.
func (p projectLogs) Archived(context.Context) (ids []string, _ error) {
	for _, path := range append(glob(p.projects, "*/"+p.inside+"archive/*.jsonl"), glob(p.projects+"-archive", "*/*.jsonl")...) {
		ids = append(ids, logName(path))
	}
	return ids, nil
}

func (home codexHome) Prompts(ctx context.Context, recent Recent, visit func(Prompt)) error {
	const longestPath = 4096 // which spares us the instructions in a header
	open := func(string) promptLog {
		var log codexLog
		var ours, spawned bool
		return promptLog{
			keep: func(head []byte) int {
				if log.header.ID == "" && mentions(head, `"session_meta"`) {
					return longestPath
				}
				return keepIf(mentions(head, `"type":"UserMessage"`, `"type":"user_message"`))
			},
			fold: func(s *story, line []byte) {
				if log.header.ID == "" {
					ours, spawned = mentions(line, `"originator":"battlelab"`), mentions(line, `"source":{"subagent"`)
				}
				log.fold(s, line)
			},
			source: func(s *story) (Source, bool) {
				return Source{ID: log.header.ID, Dir: s.dir, Parent: s.Parent, Ours: ours}, !spawned && log.header.SpawnedBy == ""
			},
		}
	}
	rollouts := filepath.Join(string(home), "sessions")
	return errors.Join(listable(rollouts), siftLogs(ctx, recent, glob(rollouts, "*/*/*/rollout-*.jsonl"), open, visit))
}

func (home codexHome) Archived(context.Context) (ids []string, _ error) {
	const beforeID = len("rollout-2006-01-02T15-04-05-")
	for _, path := range glob(string(home), "archived_sessions/rollout-*.jsonl") {
		if name := logName(path); len(name) > beforeID {
			ids = append(ids, name[beforeID:])
		}
	}
	return ids, nil
}

func (projects geminiProjects) Prompts(ctx context.Context, recent Recent, visit func(Prompt)) error {
	open := func(path string) promptLog {
		log, dir := newGeminiLog(), geminiDir(filepath.Dir(filepath.Dir(path)))
		return promptLog{
			keep: func(head []byte) int {
				// An update repeats earlier messages, and tools answer in the user's name.
				return keepIf(log.id == "" || mentions(head, `"type":"user"`) && !bytes.HasPrefix(head, []byte(`{"$set"`)) && !mentions(head, `"functionResponse"`))
			},
			fold:   log.fold,
			source: func(*story) (Source, bool) { return Source{ID: log.id, Dir: dir}, log.kind != "subagent" },
		}
	}
	return errors.Join(listable(string(projects)), siftLogs(ctx, recent, glob(string(projects), "*/chats/session-*.jsonl"), open, visit))
}

// Archived has none to give: Gemini has no archive.
func (geminiProjects) Archived(context.Context) ([]string, error) { return nil, nil }

// A part's size is known without reading it, which keeps attached files out of memory.
const opencodePrompts = `WITH chosen AS MATERIALIZED (
		SELECT s.id, s.directory, ` + opencodeParent + ` AS parent FROM session s
		WHERE s.parent_id IS NULL AND (s.time_updated >= :since OR s.id IN (SELECT value FROM json_each(:id))))
	SELECT c.id, c.directory, c.parent, m.time_created,
		(SELECT group_concat(p.data->>'text', char(10) ORDER BY p.id) FROM part p WHERE p.message_id = m.id AND
			iif(octet_length(p.data) > :longest, 0, p.data->>'type' = 'text' AND p.data->>'synthetic' IS NOT 1))
	FROM chosen c CROSS JOIN message m ON m.session_id = c.id WHERE m.data->>'role' = 'user'`

func (path opencodeDB) Prompts(ctx context.Context, recent Recent, visit func(Prompt)) error {
	also, err := json.Marshal(recent.Also)
	if err != nil {
		return err
	}
	return path.query(ctx, opencodePrompts, string(also), func(rows *sql.Rows) error {
		var source Source
		var at int64
		var text sql.NullString
		err := rows.Scan(&source.ID, &source.Dir, &source.Parent, &at, &text)
		if text.Valid {
			source.offer(time.UnixMilli(at), text.String, visit)
		}
		return err
	}, sql.Named("since", recent.Since.UnixMilli()), sql.Named("longest", LongestPrompt))
}

func (path opencodeDB) Archived(ctx context.Context) (ids []string, err error) {
	err = path.query(ctx, "SELECT id FROM session WHERE time_archived IS NOT NULL", "", func(rows *sql.Rows) error {
		ids = append(ids, "")
		return rows.Scan(&ids[len(ids)-1])
	})
	return ids, err
}
