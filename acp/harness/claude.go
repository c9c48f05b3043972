package harness

import (
	"strings"

	"battlelab/acp"
	"battlelab/store/transcript"
)

var claude = Harness{
	ID: "claude", Name: "Claude Code", Mark: "CC",
	ACP: []string{"claude-agent-acp"}, Terminal: []string{"claude"},
	Install: "npm install -g @agentclientprotocol/claude-agent-acp",
	SignIn:  "claude-agent-acp --cli auth login",
	Tested:  "0.117.1", minVersion: "0.95.0", minNode: 22,
	Wakes:   true,
	Asking:  []string{"default", "plan"},
	nesting: []string{"CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT", "CLAUDE_CODE_SESSION_ID"},
	meta:    claudeMeta, newDialect: claudeDialect, below: claudeBelow, reader: claudeReader, ui: claudeUI, Forks: true,
	consultant: claudeConsultant, outfitter: claudeOutfitter,
}

func claudeDialect() acp.Dialect {
	tasks := claudeTasks{borrowed: map[string]transcript.ToolUpdate{}}
	return func(update acp.Update, event transcript.Event, emit func(transcript.Event)) {
		switch e := event.(type) {
		case nil:
			if update.Kind == "_claude/sdkMessage" {
				tasks.message(acp.Peek[struct{ Message claudeTaskMessage }](update.Params).Message, emit)
			}
		case transcript.ToolUpdate:
			if e.Output != nil {
				e.Output = new(unfence(*e.Output))
			}
			tasks.call(update, e, emit)
		case transcript.Chunk:
			// A subagent's report to its parent repeats the end of its own conversation.
			if e.Kind != transcript.KindUser || !strings.HasSuffix(e.Message, ":reply") {
				emit(e)
			}
		default:
			emit(event)
		}
	}
}

// unfence takes off the Markdown fence in which Claude wraps a tool's output.
func unfence(output string) string {
	opening, body, _ := strings.Cut(output, "\n")
	fence := opening[:len(opening)-len(strings.TrimLeft(opening, "`"))]
	if inside, closed := strings.CutSuffix(body, "\n"+fence); closed && len(fence) >= 3 {
		return inside
	}
	return output
}
