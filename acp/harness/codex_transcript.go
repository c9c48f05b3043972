package harness

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"battlelab/acp"
	"battlelab/acp/process"
	"battlelab/store/lazy"
	"battlelab/store/transcript"
)

// codexHome is the folder in which Codex keeps a rollout for each conversation.
type codexHome string

func codexHomeOf(env environ) codexHome { return codexHome(env.folder("CODEX_HOME", ".codex")) }

func codexReader(env environ) Reader { return codexHomeOf(env) }

type codexRecord struct {
	Timestamp time.Time
	Type      string
	Payload   struct {
		codexHeader
		codexSettings
		Type, Message string
		Thread        string `json:"thread_id"`
		Item          codexItem
		Error         *struct{ Message string }
		Info          struct {
			Last struct {
				Total int `json:"total_tokens"`
			} `json:"last_token_usage"`
			Window int `json:"model_context_window"`
		}
	}
}

type codexHeader struct {
	ID, Cwd    string
	ForkedFrom string `json:"forked_from_id"`
	Root       string `json:"session_id"`
	SpawnedBy  string `json:"parent_thread_id"`
	// Base is the part of another rollout that a fork continues, and does not repeat.
	Base struct {
		Thread string `json:"thread_id"`
		Length int64  `json:"end_byte_offset"`
	} `json:"history_base"`
	History string `json:"history_mode"`
}

type codexSettings struct {
	Model, Effort string
	Approval      string                `json:"approval_policy"`
	Reviewer      string                `json:"approvals_reviewer"`
	Sandbox       struct{ Type string } `json:"sandbox_policy"`
}

// mode is the widest of the adapter's modes that allows no more than the settings did.
func (c codexSettings) mode() string {
	switch {
	case c.Sandbox.Type == "danger-full-access" && c.Approval == "never":
		return "agent-full-access"
	case c.Sandbox.Type != "workspace-write" && c.Sandbox.Type != "danger-full-access" || c.Approval == "untrusted":
		return "read-only"
	case c.Reviewer == "auto_review":
		return "agent"
	}
	return "workspace-write"
}

type codexPart struct{ Type, Text string }

type codexItem struct {
	Type, ID, Text, Status, Server, Tool, Query, Kind string
	Agent                                             string `json:"agent_thread_id"`
	AgentPath                                         string `json:"agent_path"`
	Content                                           []codexPart
	Command                                           []string
	Process                                           string   `json:"process_id"`
	Client                                            string   `json:"client_id"`
	Summary                                           []string `json:"summary_text"`
	Output                                            string   `json:"aggregated_output"`
	ExitCode                                          *int     `json:"exit_code"`
	Changes                                           map[string]struct {
		Type, Content string
		Diff          string `json:"unified_diff"`
	}
}

func (item *codexItem) spawns() bool {
	return item.Type == "SubAgentActivity" && item.Kind == "started"
}

func (item *codexItem) command() string {
	if len(item.Command) == 3 && strings.HasSuffix(item.Command[0], "sh") {
		return item.Command[2]
	}
	return strings.Join(item.Command, " ")
}

func (item *codexItem) status() transcript.Status {
	if item.Status == "failed" || item.Status == "declined" {
		return transcript.Failed
	}
	return transcript.Completed
}

type codexLog struct {
	header codexHeader
	// started is set between the start of a task and its prompt.
	started bool
}

func (l *codexLog) fold(s *story, line []byte) {
	if !mentions(line[:min(len(line), 120)], `"event_msg"`, `"turn_context"`, `"session_meta"`) {
		return
	}
	r := acp.Peek[codexRecord](line)
	p := &r.Payload
	s.now = r.Timestamp
	switch cmp.Or(p.Type, r.Type) {
	case "session_meta":
		if l.header.ID == "" { // an older fork goes on with a copy of its parent's
			l.header, s.dir, s.Parent = p.codexHeader, p.Cwd, p.ForkedFrom
		}
	case "turn_context":
		s.Model, s.Effort, s.Mode = p.Model, p.Effort, p.mode()
	case "task_started":
		l.started = true
	case "item_completed":
		l.item(s, &p.Item)
	case "user_message", "agent_message":
		if l.header.History == "paginated" {
			return
		}
		kind := map[string]string{"user_message": "UserMessage", "agent_message": "AgentMessage"}[p.Type]
		l.item(s, &codexItem{Type: kind, Content: []codexPart{{Text: p.Message}}})
	case "token_count":
		s.uses(p.Info.Last.Total)
		s.Usage.Size = cmp.Or(p.Info.Window, s.Usage.Size)
	case "turn_aborted":
		s.end(transcript.StopCancelled)
	case "task_complete":
		if p.Error != nil {
			s.fail(cmp.Or(acp.Peek[struct{ Error struct{ Message string } }]([]byte(p.Error.Message)).Error.Message, p.Error.Message))
		}
		s.end(transcript.StopDone)
	}
}

func (l *codexLog) item(s *story, item *codexItem) {
	text := lines(item.Content, func(p codexPart) string { return p.Text })
	tool := transcript.Tool{ID: item.ID, Status: item.status(), ExitCode: item.ExitCode}
	switch item.Type {
	case "UserMessage":
		text = orPicture(text, slices.ContainsFunc(item.Content, func(p codexPart) bool { return strings.HasSuffix(p.Type, "image") }))
		switch {
		case strings.HasPrefix(item.Client, "codex-acp:plan-implementation"):
		case s.inTurn && !l.started:
			s.say(transcript.KindUser, text)
		default:
			s.prompt(text)
		}
		l.started = false
	case "AgentMessage":
		s.say(transcript.KindAgent, text)
	case "Reasoning":
		s.say(transcript.KindThought, strings.Join(item.Summary, "\n\n"))
	case "Plan":
		s.add(transcript.Plan{ID: item.ID, Markdown: item.Text})
	case "ContextCompaction":
		s.compacted("")
	case "CommandExecution":
		tool.Kind, tool.Command = "execute", item.command()
	case "FileChange":
		tool.Kind, tool.Title, tool.Diffs = "edit", "Edit files", item.diffs()
	case "McpToolCall", "CollabAgentToolCall":
		tool.Kind, tool.Title = "other", strings.TrimSpace(item.Server+" "+item.Tool)
	case "SubAgentActivity":
		if child := codexChild(l.header.Root, item); item.spawns() {
			tool.ID, tool.Kind, tool.Title = child.Call, "think", "Subagent: "+child.Title
		}
	case "WebSearch":
		tool.Kind, tool.Title = "fetch", "Search "+item.Query
	}
	if tool.Kind != "" {
		s.add(transcript.ToolUpdate{Tool: tool, Output: &item.Output})
	}
}

func (item *codexItem) diffs() (diffs []transcript.Diff) {
	for _, path := range slices.Sorted(maps.Keys(item.Changes)) {
		switch change := item.Changes[path]; change.Type {
		case "add":
			diffs = append(diffs, transcript.Diff{Path: path, New: change.Content, Created: true})
		case "delete":
			diffs = append(diffs, transcript.Diff{Path: path, Old: change.Content})
		default:
			var before, after strings.Builder
			for line := range strings.Lines(change.Diff) {
				if line[0] == ' ' || line[0] == '-' {
					before.WriteString(line[1:])
				}
				if line[0] == ' ' || line[0] == '+' {
					after.WriteString(line[1:])
				}
			}
			diffs = append(diffs, transcript.Diff{Path: path, Old: before.String(), New: after.String()})
		}
	}
	return diffs
}

func (home codexHome) List(ctx context.Context, scope Scope) ([]Summary, error) {
	titles := home.titles()
	return summarise(ctx, scope, glob(string(home), "sessions/*/*/*/rollout-*.jsonl"), func(path string) (Summary, bool) {
		if dir, known := codexDir(path); known && !scope.Holds(dir) {
			return Summary{}, false
		}
		var log codexLog
		summary, begun := skim(path, log.fold, "")
		summary.ID, summary.Title = log.header.ID, titles[log.header.ID]
		return summary, begun && log.header.SpawnedBy == ""
	})
}

var codexCwd = lazy.Regexp(`"cwd":("(?:[^"\\]|\\.)*")`)

// codexDir spares us the long first line of every rollout, since they are filed by day and not by directory.
func codexDir(path string) (string, bool) {
	file, err := os.Open(path)
	if err != nil {
		return "", false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 1<<10)) // a failure shows when it is read in full
	if found := codexCwd().FindSubmatch(start); found != nil {
		return acp.Peek[string](found[1]), true
	}
	return "", false
}

func (home codexHome) titles() map[string]string {
	titles := map[string]string{}
	index, _ := os.ReadFile(filepath.Join(string(home), "session_index.jsonl")) // it comes with the first title
	for line := range strings.Lines(string(index)) {
		entry := acp.Peek[struct {
			ID   string
			Name string `json:"thread_name"`
		}]([]byte(line))
		titles[entry.ID] = entry.Name
	}
	return titles
}

type codexTranscript struct {
	*logFile
	home codexHome
	id   string
}

func (t codexTranscript) Read() (Past, error) {
	past, err := t.logFile.Read()
	past.Title = t.home.titles()[t.id]
	return past, err
}

func (home codexHome) Open(conversation, _ string) (Transcript, error) {
	log, err := home.rollout(conversation, nil)
	return codexTranscript{log, home, conversation}, err
}

// rollout finds a conversation's file. forks are those that have led here.
func (home codexHome) rollout(id string, forks []string) (*logFile, error) {
	path, err := find(string(home), "sessions/*/*/*/rollout-*-ID.jsonl", id)
	if err != nil {
		path, err = find(string(home), "archived_sessions/rollout-*-ID.jsonl", id)
	}
	if err != nil || slices.Contains(forks, id) {
		return nil, ErrNoTranscript
	}
	return &logFile{path: path, begin: func() (story, fold, error) {
		var own codexLog
		skim(path, own.fold, "")
		if own.header.Base.Thread == "" {
			return story{}, new(codexLog).fold, nil
		}
		base, err := home.rollout(own.header.Base.Thread, append(forks, id))
		if err != nil {
			return story{}, nil, errors.Join(errors.New("the conversation that it was forked from is gone"), err)
		}
		err = base.advance(own.header.Base.Length)
		return base.story, new(codexLog).fold, err
	}}, nil
}

func (home codexHome) InUse() (ids []string) {
	for _, path := range process.Locked(glob(string(home), "thread-writer-locks/[^.]*.lock")) {
		ids = append(ids, strings.TrimSuffix(filepath.Base(path), ".lock"))
	}
	return ids
}
