package harness

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

var codexUI = ui{
	install: "npm install -g @openai/codex",
	open:    codexOpen, read: codexRead, follow: codexFollow, pastes: imagesApart,
	clear: clearLines + "\x7f", // only a backspace leaves shell mode
	allow: []string{"y"}, deny: []string{escape}, interrupt: []string{escape},
}

// codexModes spells out each mode of the adapter.
var codexModes = map[string]struct{ sandbox, approval, reviewer string }{
	"read-only":         {"read-only", "on-request", "user"},
	"workspace-write":   {"workspace-write", "on-request", "user"},
	"agent":             {"workspace-write", "on-request", "auto_review"},
	"agent-full-access": {"danger-full-access", "never", "user"},
}

func codexOpen(_ context.Context, o *opening) error {
	mode, known := codexModes[o.Mode]
	if !known && o.Mode != "" {
		return fmt.Errorf("it has no mode %q; choose read-only, workspace-write, agent or agent-full-access", o.Mode)
	}
	set := func(name, value string) {
		if value != "" {
			o.flag("--config", name+"="+strconv.Quote(value))
		}
	}
	if o.Conversation != "" {
		o.args = append(o.args, "resume", o.Conversation)
	}
	// Its daemon would outlive the terminal, and hold on to the conversation. Only the title tells which that is.
	o.args = append(o.args, "--no-daemon", `--config=tui.terminal_title=["thread-id"]`)
	o.flag("--model", o.Model)
	o.flag("--sandbox", mode.sandbox)
	o.flag("--ask-for-approval", mode.approval)
	set("approvals_reviewer", mode.reviewer)
	set("model_reasoning_effort", o.Effort)
	return nil
}

func codexRead(s screen) Sight {
	sight := readReported(s, '›')
	if sight.Permission && sight.Asked == "" {
		question := s.last(func(line string) bool { return strings.HasPrefix(line, "  Would you like to ") })
		command := s.last(func(line string) bool { return strings.HasPrefix(line, "  $ ") })
		if question >= 0 {
			sight.Asked = strings.TrimPrefix(strings.TrimSpace(s.lines[max(question, command)]), "$ ")
		}
	}
	return sight
}

var codexTitleID = regexp.MustCompile(`[0-9a-f]{8}-[0-9a-f-]{20,}`)

// codexFollow completes the id, which the title cuts short, from the name of the conversation's lock.
func codexFollow(o *opening, s screen, known string) string {
	start := codexTitleID.FindString(s.title)
	if strings.HasPrefix(known, start) {
		return known
	}
	if locks := glob(o.env.folder("CODEX_HOME", ".codex"), "thread-writer-locks/"+start+"*.lock"); len(locks) == 1 {
		return strings.TrimSuffix(filepath.Base(locks[0]), ".lock")
	}
	return ""
}
