package harness

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"battlelab/acp"
	"battlelab/store/lazy"
	"battlelab/store/transcript"
)

func claudeReader(env environ) Reader { return claudeLogs(env) }

func claudeLogs(env environ) projectLogs {
	home := env.folder("CLAUDE_CONFIG_DIR", ".claude")
	return projectLogs{
		projects: filepath.Join(home, "projects"), notes: filepath.Join(home, "sessions"), titleWord: `-title"`,
		newFold: func() fold { return new(claudeLog).fold },
	}
}

type claudeOrigin struct{ Kind string }

type claudeRecord struct {
	Type, Subtype, Cwd, PermissionMode, AITitle, CustomTitle string
	Timestamp                                                time.Time
	IsSidechain, IsMeta, IsCompactSummary, IsAPIErrorMessage bool
	Origin                                                   claudeOrigin
	ForkedFrom                                               struct{ SessionID string }
	CompactMetadata                                          struct{ PostTokens int }
	Attachment                                               struct {
		Type   string
		Origin claudeOrigin
		Prompt blocks[claudeBlock]
	}
	Message struct {
		Model   string
		Content blocks[claudeBlock]
		Usage   struct {
			Input   int `json:"input_tokens"`
			Output  int `json:"output_tokens"`
			Read    int `json:"cache_read_input_tokens"`
			Written int `json:"cache_creation_input_tokens"`
		}
	}
}

type claudeBlock struct {
	Type, Text, Thinking, ID, Name string
	Input                          json.RawMessage
	Content                        blocks[claudeBlock]
	Call                           string `json:"tool_use_id"`
	Failed                         bool   `json:"is_error"`
}

const claudeInterrupted = "[Request interrupted by user"

// claudeBulk recognises the copies of requests and the attachments that make up most of a log.
func claudeBulk(line []byte) bool {
	return bytes.HasPrefix(line, []byte(`{"type":"api-request`)) ||
		mentions(line[:min(len(line), 200)], `"attachment":{`) && !mentions(line, `"queued_command"`)
}

// claudeLog reads a conversation's log, or with sidechain an agent's.
type claudeLog struct{ named, sidechain bool }

func (l *claudeLog) fold(s *story, line []byte) {
	if claudeBulk(line) {
		return
	}
	r := acp.Peek[claudeRecord](line)
	if r.IsSidechain && !l.sidechain {
		return
	}
	s.now, s.dir, s.Parent = r.Timestamp, cmp.Or(s.dir, r.Cwd), cmp.Or(s.Parent, r.ForkedFrom.SessionID)
	if r.PermissionMode != "" {
		s.Mode = claudeMode(r.PermissionMode)
	}
	switch {
	case r.Type == "user":
		claudeUser(s, &r)
	case r.Type == "assistant":
		claudeAssistant(s, &r)
	case r.Attachment.Type == "queued_command" && r.Attachment.Origin.Kind == "human":
		s.say(transcript.KindUser, claudeTyped(r.Attachment.Prompt))
	case r.Subtype == "compact_boundary":
		s.uses(r.CompactMetadata.PostTokens)
	case r.CustomTitle != "":
		s.Title, l.named = r.CustomTitle, true
	case r.AITitle != "" && !l.named:
		s.Title = r.AITitle
	}
}

// claudeMode narrows a mode that the adapter may not offer.
func claudeMode(mode string) string {
	if slices.Contains([]string{"plan", "acceptEdits", "auto"}, mode) {
		return mode
	}
	return "default"
}

func claudeText(content []claudeBlock) string {
	return lines(content, func(b claudeBlock) string { return b.Text })
}

var (
	claudeWrapping = lazy.Regexp(`<pasted_content id="[^"]*">\n?|\n?</pasted_content( id="[^"]*")?>|\[Image #\d+\] ?`)
	claudeCommand  = lazy.Regexp(`(?s)^\s*<command-(?:message>.*?<command-)?name>(.*?)</command-name>(?:.*<command-args>(.*)</command-args>)?`)
)

func claudeTyped(content []claudeBlock) string {
	text := claudeText(content)
	if command := claudeCommand().FindStringSubmatch(text); command != nil {
		return strings.TrimSpace(command[1] + " " + command[2])
	}
	return orPicture(strings.Trim(claudeWrapping().ReplaceAllString(text, ""), "\n"), slices.ContainsFunc(content, func(b claudeBlock) bool { return b.Type == "image" }))
}

// claudeAssigned takes off the frames in which a workflow gives an agent its task.
func claudeAssigned(text string) string {
	switch frame, task, _ := strings.Cut(text, "\n  "); {
	case strings.HasPrefix(frame, "[Workflow harness — computed task]"):
		return strings.ReplaceAll(task, "\n  ", "\n")
	case strings.HasPrefix(frame, "[Workflow harness — "):
		return ""
	}
	return text
}

func claudeUser(s *story, r *claudeRecord) {
	content, results := r.Message.Content, false
	for _, block := range content {
		if block.Type == "tool_result" {
			s.result(block.Call, claudeText(block.Content), block.Failed, nil)
			results = true
		}
	}
	switch text := claudeTyped(content); {
	case strings.HasPrefix(text, claudeInterrupted):
		s.end(transcript.StopCancelled)
	case r.IsCompactSummary:
		s.compacted(text)
	case results || r.IsMeta:
	case r.IsSidechain:
		s.prompt(claudeAssigned(text))
	case r.Origin.Kind == "human":
		s.prompt(text)
	case r.Origin.Kind == "" && strings.HasPrefix(text, "/"):
		// The record of a command comes after what it did, and it may have needed no turn.
		if s.settle(); text != "/compact" && text != "/clear" && text != "/exit" {
			s.prompt(text)
		}
	case strings.HasPrefix(text, "<local-command-stdout>"):
		s.end(transcript.StopDone)
	case r.Origin.Kind == "": // older versions mark no origin
		s.prompt(text)
	}
}

func claudeAssistant(s *story, r *claudeRecord) {
	if r.IsAPIErrorMessage {
		s.fail(claudeText(r.Message.Content))
	}
	if r.Message.Model == "<synthetic>" {
		return
	}
	for _, block := range r.Message.Content {
		s.say(transcript.KindThought, block.Thinking)
		s.say(transcript.KindAgent, block.Text)
		if block.Type == "tool_use" {
			s.call(block.ID, block.Name, block.Input)
		}
	}
	s.uses(r.tokens())
}

func (r *claudeRecord) tokens() int {
	usage := r.Message.Usage
	return usage.Input + usage.Read + usage.Written + usage.Output
}
