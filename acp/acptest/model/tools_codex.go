package model

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Codex is Codex's toolbox.
type Codex struct{}

// script calls a tool as Codex's models do: from JavaScript, through exec.
func (Codex) script(tool string, args any) []toolCall {
	return call("functions.exec", fmt.Sprintf("text(await tools.%s(%s))", tool, encode(args)))
}

func (c Codex) shell(command string, escalate bool) []toolCall {
	args := struct {
		Command       string `json:"cmd"`
		Permissions   string `json:"sandbox_permissions,omitempty"`
		Justification string `json:"justification,omitempty"`
	}{Command: command}
	if escalate {
		args.Permissions, args.Justification = "require_escalated", "May I run this outside the sandbox?"
	}
	return c.script("exec_command", args)
}

func (c Codex) read(path string) []toolCall {
	return c.shell("cat '"+strings.ReplaceAll(path, "'", `'\''`)+"'", false)
}

func (c Codex) edit(path, before, after string) []toolCall {
	return c.patch("*** Update File: " + path + "\n@@\n" + prefixLines("-", before) + prefixLines("+", after))
}

func (c Codex) write(path, text string) []toolCall {
	return c.patch("*** Add File: " + path + "\n" + prefixLines("+", text))
}

func (c Codex) patch(body string) []toolCall {
	return c.script("apply_patch", "*** Begin Patch\n"+body+"*** End Patch")
}

func prefixLines(prefix, text string) string {
	return prefix + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+prefix) + "\n"
}

func (c Codex) plan(tasks []Task) []toolCall {
	type step struct {
		Text   string `json:"step"`
		Status Status `json:"status"`
	}
	var args struct {
		Plan []step `json:"plan"`
	}
	for _, task := range tasks {
		args.Plan = append(args.Plan, step(task))
	}
	return c.script("update_plan", args)
}

func (Codex) ask(q question) []toolCall {
	q.ID = "choice"
	return call("functions.request_user_input", questionArgs{[]question{q}})
}

var notInTaskName = regexp.MustCompile(`[^a-z0-9]+`)

func (Codex) subagent(title, prompt string) []toolCall {
	type spawn struct {
		Name    string `json:"task_name"`
		Message string `json:"message"`
		Fork    string `json:"fork_turns"`
	}
	type wait struct {
		Timeout int64 `json:"timeout_ms"`
	}
	name := notInTaskName.ReplaceAllString(strings.ToLower(title), "_")
	return slices.Concat(
		call("collaboration.spawn_agent", spawn{name, prompt, "none"}),
		call("collaboration.wait_agent", wait{patience.Milliseconds()}),
	)
}
