package harness

import (
	"strings"

	"battlelab/acp"
	"battlelab/store/lazy"
	"battlelab/store/transcript"
)

var qwen = Harness{
	ID: "qwen", Name: "Qwen Code", Mark: "QW",
	ACP: []string{"qwen", "--acp"}, Terminal: []string{"qwen"},
	Install: "npm install -g @qwen-code/qwen-code",
	SignIn:  "qwen",
	Tested:  "0.24.4", minVersion: "0.24.0", minNode: 22,
	Asking:       []string{"default", "plan"},
	Wakes:        true,
	opensToCheck: true,
	nesting:      []string{"QWEN_CODE"},
	newDialect:   newQwenDialect, reader: qwenReader, below: qwenBelow, ui: qwenUI,
	stopsChild: qwenStop,
	consultant: qwenConsultant, outfitter: qwenOutfitter,
}

type qwenMeta struct {
	Usage            struct{ TotalTokens int }
	ParentToolCallID string
	Source           string
	BackgroundTask   struct{ TaskID, Kind, Status string }
}

func qwenDialect(update acp.Update, event transcript.Event, emit func(transcript.Event)) {
	switch e := event.(type) {
	case nil:
		if starts := update.Kind == "_qwencode/start_turn"; starts || update.Kind == "_qwencode/end_turn" {
			event = transcript.Activity(starts)
		}
	case transcript.Chunk:
		switch meta := acp.Peek[qwenMeta](update.Meta); {
		case meta.Source == "background_task_completed":
			if kind, known := qwenKinds[meta.BackgroundTask.Kind]; known {
				emit(transcript.Child{ID: meta.BackgroundTask.TaskID, Kind: kind, Status: qwenStatuses[meta.BackgroundTask.Status]})
			}
			event = transcript.Notice{Level: transcript.Info, Text: e.Text}
		case meta.Source == "background_notification":
			return // the same words again
		case meta.ParentToolCallID != "" && e.Kind == transcript.KindAgent && e.Text != "":
			// A subagent speaks under its parent's session id, and would pass for the parent.
			event = transcript.ToolUpdate{Tool: transcript.Tool{ID: meta.ParentToolCallID}, More: e.Text}
		case meta.ParentToolCallID != "":
			return
		case meta.Usage.TotalTokens > 0:
			// It sends no usage updates: the figures ride on an empty chunk, without the window's size.
			emit(transcript.Usage{Used: meta.Usage.TotalTokens})
		}
	case transcript.ToolUpdate:
		if child := qwenStarted(e, update); child.ID != "" {
			emit(child)
		}
		// The content is the report written for the model; the command's own output is beside it.
		if result := acp.Peek[struct {
			Type, Output string
			ExitCode     *int
		}](update.RawOutput); result.Type == "shell_result" {
			e.Output, e.ExitCode = &result.Output, result.ExitCode
		}
		event = e
	}
	emit(event)
}

var (
	qwenKinds        = map[string]transcript.ChildKind{"agent": transcript.ChildAgent, "shell": transcript.ChildShell}
	qwenShellStarted = lazy.Regexp(`^Background shell (bg_\w+) started`)
)

// qwenStarted is what a call's result says of the child that it started. The files have the rest.
func qwenStarted(call transcript.ToolUpdate, update acp.Update) transcript.Child {
	if shell := qwenShellStarted().FindStringSubmatch(acp.Peek[string](update.RawOutput)); shell != nil {
		return transcript.Child{ID: shell[1], Kind: transcript.ChildShell, Call: call.ID}
	}
	agent := acp.Peek[struct{ Type, SubagentName, Status string }](update.RawOutput)
	if status := qwenStatuses[agent.Status]; agent.Type == "task_execution" && status.Finished() {
		return transcript.Child{ID: qwenAgentID(agent.SubagentName, call.ID), Call: call.ID, Status: status}
	}
	return transcript.Child{}
}

func qwenStop(client *acp.Client, child string) {
	task := struct {
		Session string `json:"sessionId"`
		ID      string `json:"taskId"`
		Kind    string `json:"taskKind"`
	}{client.Conversation(), child, "agent"}
	if strings.HasPrefix(child, "bg_") {
		task.Kind = "shell"
	}
	acp.Tell(client, "qwen/control/session/task/cancel", task)
}
