package harness

import (
	"cmp"
	"path/filepath"
	"time"

	"battlelab/acp"
)

func qwenReader(env environ) Reader { return qwenChats(env) }

func qwenChats(env environ) projectLogs {
	home := env.folder("QWEN_HOME", ".qwen")
	return projectLogs{
		projects: filepath.Join(cmp.Or(env.get("QWEN_RUNTIME_DIR"), home), "projects"), notes: filepath.Join(home, "sessions"),
		inside: "chats/", titleWord: `"custom_title"`, newFold: func() fold { return qwenFold },
	}
}

type qwenRecord struct {
	Type, Subtype, Provenance, Cwd string
	Timestamp                      time.Time
	IsSidechain                    bool
	ForkedFrom                     struct{ SessionID string }
	Message                        struct{ Parts []geminiPart }
	UsageMetadata                  struct{ TotalTokenCount int }
	ToolCallResult                 struct {
		Status        string
		ResultDisplay struct {
			Type, Output string
			ExitCode     *int
		}
	}
	SystemPayload struct {
		CustomTitle string
		Info        struct{ NewTokenCount int }
		UIEvent     struct {
			Name  string `json:"event.name"`
			Error string `json:"error_message"`
		}
	}
}

func qwenFold(s *story, line []byte) {
	if r := acp.Peek[qwenRecord](line); !r.IsSidechain {
		r.tell(s)
	}
}

// qwenAgentFold is for a subagent's own log, all of which is a side chain.
func qwenAgentFold(s *story, line []byte) {
	r := acp.Peek[qwenRecord](line)
	r.tell(s)
}

func (r *qwenRecord) tell(s *story) {
	s.now, s.dir, s.Parent = r.Timestamp, cmp.Or(s.dir, r.Cwd), cmp.Or(s.Parent, r.ForkedFrom.SessionID)
	switch system := &r.SystemPayload; {
	case r.Type == "user" && cmp.Or(r.Provenance, "real_user") == "real_user":
		s.prompt(geminiTyped(r.Message.Parts))
	case r.Type == "assistant" || r.Type == "tool_result":
		for _, part := range r.Message.Parts {
			qwenPart(s, r, part)
		}
		s.uses(r.UsageMetadata.TotalTokenCount)
	case r.Subtype == "chat_compression":
		s.compacted("")
		s.uses(system.Info.NewTokenCount)
	case r.Subtype == "custom_title":
		s.Title = system.CustomTitle
	case system.UIEvent.Name == "qwen-code.api_error" && !s.answered:
		s.fail(system.UIEvent.Error)
	}
}

func qwenPart(s *story, r *qwenRecord, part geminiPart) {
	switch call, response := part.FunctionCall, part.FunctionResponse; {
	case call != nil:
		s.call(call.ID, call.Name, call.Args)
	case response != nil:
		output, shown := cmp.Or(response.Response.Output, response.Response.Error), r.ToolCallResult.ResultDisplay
		if shown.Type == "shell_result" {
			output = shown.Output
		}
		failed := r.ToolCallResult.Status != "success"
		if r.IsSidechain { // it has no status
			failed = response.Response.Error != ""
		}
		s.result(response.ID, output, failed, shown.ExitCode)
	case r.Type == "assistant":
		s.geminiSays(part)
	}
}
