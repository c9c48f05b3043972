package harness

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"battlelab/acp"
	"battlelab/store/lazy"
	"battlelab/store/transcript"
)

// geminiProjects is the folder in which Gemini keeps a folder for each directory.
type geminiProjects string

func geminiReader(env environ) Reader { return geminiProjectsOf(env) }

func geminiProjectsOf(env environ) geminiProjects {
	return geminiProjects(filepath.Join(env.folder("GEMINI_CLI_HOME"), ".gemini", "tmp"))
}

// geminiPart is a part of a message, for Qwen too.
type geminiPart struct {
	Text         string
	Thought      bool
	InlineData   *struct{}
	FunctionCall *struct {
		ID, Name string
		Args     json.RawMessage
	}
	FunctionResponse *struct {
		ID       string
		Response struct{ Output, Error string }
	}
}

func geminiTyped(parts []geminiPart) string {
	text, _, _ := strings.Cut(lines(parts, func(p geminiPart) string { return p.Text }), "--- Content from referenced files ---")
	return orPicture(strings.TrimRight(text, "\n"), slices.ContainsFunc(parts, func(p geminiPart) bool { return p.InlineData != nil }))
}

func (s *story) geminiSays(part geminiPart) {
	if part.Thought {
		s.say(transcript.KindThought, part.Text)
	} else {
		s.say(transcript.KindAgent, part.Text)
	}
}

type geminiRecord struct {
	ID, Type, SessionID, Kind string
	Timestamp                 time.Time
	Content, DisplayContent   blocks[geminiPart]
	Thoughts                  []struct{ Subject, Description string }
	Tokens                    struct{ Input, Output int }
	ToolCalls                 []geminiCall
	Set                       struct{ Summary string } `json:"$set"`
	Rewind                    string                   `json:"$rewindTo"`
}

type geminiCall struct {
	ID, Name, Status, AgentID string
	Timestamp                 time.Time
	Args, ResultDisplay       json.RawMessage
	Result                    []geminiPart
}

// output is what the call answered, if it has.
func (c geminiCall) output() (text string, answered bool) {
	if len(c.Result) == 0 || c.Result[0].FunctionResponse == nil {
		return "", false
	}
	response := c.Result[0].FunctionResponse.Response
	return geminiWrapping().ReplaceAllString(cmp.Or(response.Output, response.Error), ""), true
}

// geminiLog keeps what Gemini later takes out of the model's history: it was said all the same.
type geminiLog struct {
	id, kind string
	// seen has the messages and calls so far, since a record is written again as it grows. A finished call is true.
	seen map[string]bool
}

func (l *geminiLog) first(id string) bool {
	_, again := l.seen[id]
	if !again {
		l.seen[id] = false
	}
	return !again
}

func (l *geminiLog) fold(s *story, line []byte) {
	r := acp.Peek[geminiRecord](line)
	l.id, l.kind, s.Title = cmp.Or(l.id, r.SessionID), cmp.Or(l.kind, r.Kind), cmp.Or(r.Set.Summary, s.Title)
	s.now = cmp.Or(r.Timestamp, s.now)
	switch {
	case r.Rewind != "" && !s.answered:
		s.end(transcript.StopCancelled)
	case r.Type == "user" && l.first(r.ID):
		if !slices.ContainsFunc(r.Content, func(p geminiPart) bool { return p.FunctionResponse != nil }) {
			s.prompt(cmp.Or(geminiTyped(r.DisplayContent), geminiTyped(r.Content)))
		}
	case r.Type == "gemini":
		if l.first(r.ID) {
			for _, thought := range r.Thoughts {
				s.say(transcript.KindThought, strings.TrimSpace(thought.Subject+"\n"+thought.Description))
			}
			for _, part := range r.Content {
				s.geminiSays(part)
			}
		}
		for _, call := range r.ToolCalls {
			l.call(s, call)
		}
		s.uses(r.Tokens.Input + r.Tokens.Output)
	}
}

var (
	geminiWrapping = lazy.Regexp(`^<untrusted_context>\n|\n</untrusted_context>$`)
	geminiReport   = lazy.Regexp(`(?s)^Output: (?:\(empty\)|(.*?))(?:\nExit Code: (\d+))?\nProcess Group PGID: \d+$`)
)

func (l *geminiLog) call(s *story, call geminiCall) {
	if l.first(call.ID) {
		s.call(call.ID, call.Name, call.Args)
	}
	if l.seen[call.ID] {
		return
	}
	output, answered := call.output()
	if !answered {
		return
	}
	l.seen[call.ID] = true
	var exitCode *int
	if report := geminiReport().FindStringSubmatch(output); report != nil {
		code, _ := strconv.Atoi(report[2]) // it is left out when it is 0
		output, exitCode = report[1], &code
	}
	s.result(call.ID, output, call.Status != "success", exitCode)
}

func newGeminiLog() *geminiLog { return &geminiLog{seen: map[string]bool{}} }

// geminiDir is the directory that a project's folder is for.
func geminiDir(folder string) string {
	root, _ := os.ReadFile(filepath.Join(folder, ".project_root")) // other folders lie beside those of projects
	return strings.TrimSpace(string(root))
}

func (projects geminiProjects) List(ctx context.Context, scope Scope) ([]Summary, error) {
	var paths []string
	dirs := map[string]string{}
	for _, folder := range glob(string(projects), "*") {
		if dir := geminiDir(folder); dir != "" && scope.Holds(dir) {
			paths, dirs[filepath.Join(folder, "chats")] = append(paths, glob(folder, "chats/session-*.jsonl")...), dir
		}
	}
	return summarise(ctx, scope, paths, func(path string) (Summary, bool) {
		log := newGeminiLog()
		summary, begun := skim(path, log.fold, `"summary"`)
		summary.ID, summary.Dir = log.id, dirs[filepath.Dir(path)]
		return summary, begun && log.kind != "subagent"
	})
}

func (projects geminiProjects) Open(conversation, _ string) (Transcript, error) {
	path, found := projects.file(conversation)
	if !found {
		return nil, ErrNoTranscript
	}
	return geminiTranscript(path), nil
}

func geminiTranscript(path string) Transcript {
	return newLog(path, func() fold { return newGeminiLog().fold })
}

func (projects geminiProjects) file(conversation string) (path string, found bool) {
	if !plainID().MatchString(conversation) {
		return "", false
	}
	// A file's name has only the start of the id, and a start-up can leave an empty file with the same.
	for _, path := range slices.Backward(glob(string(projects), "*/chats/session-*-"+conversation[:min(len(conversation), 8)]+".jsonl")) {
		log := newGeminiLog()
		if _, begun := skim(path, log.fold, ""); begun && log.id == conversation {
			return path, true
		}
	}
	return "", false
}

// InUse cannot tell: Gemini leaves no sign.
func (geminiProjects) InUse() []string { return nil }
