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
	dialect: claudeDialect, reader: claudeReader, ui: claudeUI, Forks: true,
}

func claudeDialect(_ acp.Update, event transcript.Event, emit func(transcript.Event)) {
	if call, ok := event.(transcript.ToolUpdate); ok && call.Output != nil {
		call.Output = new(unfence(*call.Output))
		event = call
	}
	emit(event)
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
