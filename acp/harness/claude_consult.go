package harness

import (
	"context"
	"errors"

	"battlelab/acp"
)

var claudeConsultant = &consultant{programs: [][]string{{"claude-agent-acp", "--cli"}, {"claude"}}, ask: claudeAsk}

// claudeAllOff repeats the variable that keeps @path as text, since the user's settings go over the environment.
const claudeAllOff = `{"disableAllHooks":true,"env":{"CLAUDE_CODE_DISABLE_ATTACHMENTS":"1"}}`

// claudeAsk uses safe mode, since bare mode would not read a subscription's login.
func claudeAsk(ctx context.Context, c *consultation) (string, error) {
	c.env = append(c.env, "CLAUDE_CODE_DISABLE_ATTACHMENTS=1", "CLAUDE_CODE_DISABLE_AUTO_MEMORY=1")
	printed, err := c.put(ctx, c.Input, "--print", "--output-format=json", "--no-session-persistence",
		"--safe-mode", "--tools", "", "--strict-mcp-config", "--disable-slash-commands", "--permission-mode=dontAsk",
		"--settings", claudeAllOff, "--system-prompt-file", c.instructions)
	type message struct {
		Result string
		Failed bool `json:"is_error"`
	}
	last := acp.Peek[message](printed)
	// With the setting "verbose" it prints every message.
	if all := acp.Peek[[]message](printed); len(all) > 0 {
		last = all[len(all)-1]
	}
	if last.Failed && last.Result != "" {
		return "", errors.New(last.Result)
	}
	return last.Result, err
}
