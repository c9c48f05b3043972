package harness

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"battlelab/acp"
)

var qwenConsultant = &consultant{programs: [][]string{{"qwen"}}, ask: qwenAsk}

// qwenTools are named one by one, as safe mode ignores a list of those to keep.
const qwenTools = `agent artifact ask_user_question create_sub_session cron_create cron_delete cron_list display_image edit
	enter_plan_mode enter_worktree exec exit_plan_mode exit_worktree get_goal glob grep_search image_gen list_agents list_directory
	loop_wakeup lsp monitor notebook_edit propose_goal read_file read_mcp_resource record_artifact record_source report_findings
	run_shell_command save_memory send_message skill task_create task_list task_stop task_update todo_write tool_call tool_search
	update_goal web_fetch web_search workflow write_file zoom_image`

func qwenAsk(ctx context.Context, c *consultation) (string, error) {
	c.env = append(c.env, "QWEN_SYSTEM_MD="+c.instructions, "QWEN_RUNTIME_DIR="+filepath.Join(c.dir, ".runtime"),
		"QWEN_SANDBOX=false", "QWEN_CODE_NO_RELAUNCH=true")
	// The limit of no calls stops any tool that a later version adds.
	printed, err := c.put(ctx, escaped(c.Input, '@'), "--output-format=json", "--safe-mode", "--chat-recording=false", "--openai-logging=false",
		"--approval-mode=default", "--max-tool-calls=0", "--exclude-tools="+strings.Join(strings.Fields(qwenTools), ","))
	for _, message := range acp.Peek[[]struct {
		Type, Result string
		Error        struct{ Message string }
	}](printed) {
		switch {
		case message.Type != "result":
		case message.Error.Message != "":
			return "", errors.New(message.Error.Message)
		default:
			return message.Result, err
		}
	}
	return "", err
}
