package harness

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"battlelab/acp"
)

var codexConsultant = &consultant{programs: [][]string{{"codex-acp", "cli"}, {"codex"}}, ask: codexAsk}

// Codex has no one switch for its tools.
const (
	codexFeaturesOff = `apps browser_use code_mode code_mode_host code_mode_only computer_use context_management
		daemon_auto_start deferred_executor enable_fanout goals hooks image_generation memories multi_agent multi_agent_v2 plugins
		request_permissions_tool shell_snapshot shell_tool skill_mcp_dependency_install sleep_tool standalone_web_search
		token_budget tool_suggest unified_exec view_image workspace_dependencies`
	codexSettingsOff = `web_search="disabled" notify=[] history.persistence="none" project_doc_max_bytes=0 agents.enabled=false
		approval_policy="never" skills.include_instructions=false cloud.skills.enabled=false include_environment_context=false
		tools.update_plan.enabled=false tools.experimental_request_user_input.enabled=false developer_instructions=""`
)

func codexAsk(ctx context.Context, c *consultation) (string, error) {
	// With nowhere to execute, no tool can reach a file or start a process.
	c.env = append(c.env, "CODEX_EXEC_SERVER_URL=none")
	var off []string
	for feature := range strings.FieldsSeq(codexFeaturesOff) {
		off = append(off, "-c", "features."+feature+"=false")
	}
	for setting := range strings.FieldsSeq(codexSettingsOff) {
		off = append(off, "-c", setting)
	}
	servers, err := codexServersOff(ctx, c, off)
	if err != nil {
		return "", err
	}
	args := append([]string{"exec", "--json", "--ephemeral", "--skip-git-repo-check", "--ignore-rules", "--sandbox=read-only",
		"-c", servers, "-c", "model_instructions_file=" + quoted(c.instructions)}, off...)
	// $name would bring in a skill's file.
	printed, err := c.put(ctx, escaped(c.Input, '$'), args...)
	var reply string
	for line := range bytes.Lines(printed) {
		switch event := acp.Peek[struct {
			Type  string
			Item  struct{ Type, Text string }
			Error struct{ Message string }
		}](line); {
		case event.Type == "turn.failed":
			return "", errors.New(event.Error.Message)
		case event.Item.Type == "agent_message":
			reply = event.Item.Text
		}
	}
	return reply, err
}

// codexServersOff is the setting that disables the user's MCP servers. Tables are merged, so each must be named.
func codexServersOff(ctx context.Context, c *consultation, settings []string) (string, error) {
	printed, err := c.run(ctx, "", append([]string{"mcp", "list", "--json"}, settings...)...)
	var servers []struct{ Name string }
	if err == nil {
		err = json.Unmarshal(printed, &servers)
	}
	if err != nil {
		return "", fmt.Errorf(serversUnknown, err)
	}
	var entries []string
	for _, server := range servers {
		entries = append(entries, quoted(server.Name)+"={enabled=false}")
	}
	return "mcp_servers={" + strings.Join(entries, ",") + "}", nil
}
