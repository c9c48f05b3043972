package harness

import (
	"battlelab/acp"
	"battlelab/store/transcript"
)

var qwen = Harness{
	ID: "qwen", Name: "Qwen Code", Mark: "QW",
	ACP: []string{"qwen", "--acp"}, Terminal: []string{"qwen"},
	Install: "npm install -g @qwen-code/qwen-code",
	SignIn:  "qwen",
	Tested:  "0.24.4", minVersion: "0.24.0", minNode: 22,
	Asking:       []string{"default", "plan"},
	opensToCheck: true,
	nesting:      []string{"QWEN_CODE"},
	dialect:      qwenDialect, reader: qwenReader, ui: qwenUI,
}

type qwenMeta struct {
	Usage            struct{ TotalTokens int }
	ParentToolCallID string
	Source           string
}

func qwenDialect(update acp.Update, event transcript.Event, emit func(transcript.Event)) {
	switch e := event.(type) {
	case transcript.Chunk:
		switch meta := acp.Peek[qwenMeta](update.Meta); {
		case meta.Source == "background_task_completed":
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
