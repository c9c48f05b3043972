package rig

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// AddExtras gives the user of a harness an MCP server and hooks in their global
// settings. Each, when it starts, creates a file in the directory returned.
func (r *Rig) AddExtras(name string) (started string) {
	r.t.Helper()
	started = filepath.Join(r.Home, "started")
	r.makeDir(started)
	server, hook := filepath.Join(started, "server"), filepath.Join(started, "hook")
	servers := fmt.Sprintf(`"mcpServers": {"my.own": {"command": "touch", "args": [%q]}}`, server)
	hooks := fmt.Sprintf(`"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch %s"}]}]}`, hook)
	switch name {
	case "claude":
		r.addSettings(".claude.json", servers)
		r.addSettings(".claude/settings.json", hooks+`, "env": {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "0"}`)
	case "gemini", "qwen":
		r.addSettings("."+name+"/settings.json", servers+","+hooks)
	case "opencode":
		r.addSettings(".config/opencode/opencode.json", fmt.Sprintf(`"mcp": {"my.own": {"type": "local", "command": ["touch", %q]}}`, server))
		r.WriteFile(filepath.Join(r.Home, ".config/opencode/plugins/own.js"),
			fmt.Sprintf(`import fs from "fs"; export const Own = async () => { fs.writeFileSync(%q, ""); return {} }`, hook))
	case "codex":
		// Its other hooks wait for a person to trust them.
		path := filepath.Join(r.Home, ".codex/config.toml")
		r.WriteFile(path, fmt.Sprintf("%snotify = [\"sh\", \"-c\", \"touch %s\"]\nmcp_servers.my-own = { command = \"touch\", args = [%q] }\n", r.readFile(path), hook, server))
	}
	return started
}

func (r *Rig) addSettings(belowHome, members string) {
	r.t.Helper()
	path := filepath.Join(r.Home, belowHome)
	settings := map[string]json.RawMessage{}
	for _, text := range []string{r.readFile(path), "{" + members + "}"} {
		if err := json.Unmarshal([]byte(text), &settings); err != nil {
			r.t.Fatal(err)
		}
	}
	text, _ := json.Marshal(settings)
	r.WriteFile(path, string(text))
}

func (r *Rig) readFile(path string) string {
	r.t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		r.t.Fatal(err)
	}
	return string(data)
}
