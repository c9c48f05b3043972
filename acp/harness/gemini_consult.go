package harness

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"

	"battlelab/acp"
)

var geminiConsultant = &consultant{programs: [][]string{{"gemini"}}, ask: geminiAsk}

// Only settings can switch hooks off. These are the folder's, which go over the user's once it is trusted.
// Google's API can refuse the empty list that Gemini sends when it has no tools, so it keeps one that only sets a heading.
const geminiAllOff = `{
	"hooksConfig": {"enabled": false},
	"tools": {"core": ["UpdateTopicTool"], "discoveryCommand": "", "callCommand": "", "sandbox": false},
	"general": {"topicUpdateNarration": true},
	"mcp": {"serverCommand": ""},
	"skills": {"enabled": false},
	"ide": {"enabled": false},
	"experimental": {"enableAgents": false, "autoMemory": false},
	"context": {"includeDirectoryTree": false},
	"telemetry": {"logPrompts": false}
}`

const geminiPolicy = `[[rule]]
toolName = "*"
decision = "deny"
priority = 998

[[rule]]
toolName = "update_topic"
decision = "allow"
priority = 999
`

func geminiAsk(ctx context.Context, c *consultation) (string, error) {
	if c.env.get("GEMINI_RESTRICTED_MODE") == "true" || c.env.get("GEMINI_CLI_TRUST_WORKSPACE") == "false" {
		return "", errors.New("nothing was sent: its hooks can be switched off only in a trusted folder, which GEMINI_RESTRICTED_MODE or GEMINI_CLI_TRUST_WORKSPACE forbids")
	}
	own := filepath.Join(c.dir, ".gemini")
	policy := filepath.Join(own, "policy.toml")
	if err := errors.Join(os.Mkdir(own, 0o700), os.WriteFile(policy, []byte(geminiPolicy), 0o600),
		os.WriteFile(filepath.Join(own, "settings.json"), []byte(geminiAllOff), 0o600)); err != nil {
		return "", err
	}
	defer geminiForget(c)
	// It reports an error in a temporary file, with the whole conversation.
	c.env = append(c.env, "TMPDIR="+c.dir, "GEMINI_CLI_TRUST_WORKSPACE=true",
		"GEMINI_SYSTEM_MD="+c.instructions, "GEMINI_SANDBOX=false", "GEMINI_CLI_NO_RELAUNCH=true", "NO_BROWSER=true")
	printed, err := c.put(ctx, escaped(c.Input, '@'), "--output-format=stream-json", "--skip-trust", "--approval-mode=default",
		"--policy", policy, "--extensions=none", "--allowed-mcp-server-names", filepath.Base(c.dir))
	var reply string
	for line := range bytes.Lines(printed) {
		switch event := acp.Peek[struct {
			Type, Role, Content string
			Error               struct{ Message string }
		}](line); {
		case event.Type == "result" && event.Error.Message != "":
			return "", errors.New(event.Error.Message)
		case event.Type == "tool_use":
			reply = ""
		case event.Role == "assistant":
			reply += event.Content
		}
	}
	return reply, err
}

// geminiForget removes the folders that Gemini made for ours, since it cannot be told to keep no transcript.
func geminiForget(c *consultation) {
	home := filepath.Dir(string(geminiProjectsOf(c.env)))
	for _, folder := range append(glob(home, "tmp/*"), glob(home, "history/*")...) {
		if geminiDir(folder) == c.dir {
			_ = os.RemoveAll(folder) // if it stays, its name keeps it out of our lists
		}
	}
}
