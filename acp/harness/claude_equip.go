package harness

import (
	"fmt"
	"slices"
)

var claudeOutfitter = outfitter{
	acp: bySystemPrompt,
	terminal: &means{how: bySystemPrompt.how, taken: (*fitting).appendsAlready, apply: func(f *fitting) error {
		f.args = append(f.args, "--append-system-prompt-file="+f.File)
		return f.writeFile()
	}},
	guard: referToSecrets,
	homes: []string{"CLAUDE_CONFIG_DIR"},
}

// referToSecrets is for a harness that expands ${NAME} in a server's settings. Claude's SDK puts those on a command line.
func referToSecrets(f *fitting) error {
	f.rewriteServers(func(value string) string {
		if !f.isSecret(value) {
			return value
		}
		name := fmt.Sprint("BATTLELAB_MCP_", slices.Index(f.Secrets, value))
		f.env = append(f.env, name+"="+value)
		return "${" + name + "}"
	})
	return nil
}
