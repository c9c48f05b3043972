package harness

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"battlelab/acp"
	"battlelab/store/lazy"
)

var claudeUI = ui{
	install: "npm install -g @anthropic-ai/claude-code",
	open:    claudeOpen, follow: claudeFollow, literal: claudeLiteral, adjust: claudeAdjust,
	read:    claudeRead,
	efforts: []string{"low", "medium", "high", "xhigh", "max"},
	settle:  30 * time.Millisecond,
	clear:   clearLines,
	allow:   []string{"1"}, deny: []string{escape}, interrupt: []string{escape},
}

func claudeOpen(_ context.Context, o *opening) error {
	o.chooseOrResume()
	o.flag("--model", o.Model)
	if o.Effort != "default" {
		o.flag("--effort", o.Effort)
	}
	o.flag("--permission-mode", o.Mode)
	return nil
}

// claudeLiteral escapes a slash. Behind a space some commands still run, and an invisible character holds the message back.
func claudeLiteral(text string) string {
	if strings.HasPrefix(strings.TrimSpace(text), "/") {
		return strings.Replace(text, "/", `\/`, 1)
	}
	return " " + text
}

func claudeAdjust(_ *opening, p Paste) (Paste, error) {
	if p.quits() {
		p.Text = strings.TrimSpace(p.Text) + "."
	}
	return p, nil
}

var claudeOnlyShells = lazy.Regexp(`^\d+ shells? still running$`)

func claudeRead(s screen) Sight {
	// It calls itself working for as long as a background shell runs, which may be for ever.
	if report := s.report(); report["state"] == "working" && claudeOnlyShells().MatchString(report["msg"]) {
		s.status = "state=done"
	}
	sight := readReported(s, claudePrompt)
	// It reports trusting a folder, and other dialogs of its own, as permissions too.
	asked, tool := strings.CutPrefix(sight.Asked, "approve ")
	sight.Permission, sight.Asked = sight.Permission && tool, asked
	return sight
}

// claudePrompt looks between the rules above and below the cursor.
func claudePrompt(s screen) (found, typed bool) {
	rule := func(line string) bool { return strings.HasPrefix(line, "───") }
	if s.y >= len(s.lines) || rule(s.lines[s.y]) || !slices.ContainsFunc(s.lines[s.y:], rule) {
		return false, false
	}
	above := screen{lines: s.lines[:s.y]}.last(rule)
	if above < 0 {
		return false, false
	}
	return s.promptAt(above+1, "❯")
}

// claudeFollow reads the note that each of its processes keeps. Ours may be behind a wrapper, in the wrapper's session.
func claudeFollow(o *opening, _ screen, _ string) string {
	for _, path := range glob(o.env.folder("CLAUDE_CONFIG_DIR", ".claude"), "sessions/*.json") {
		data, _ := os.ReadFile(path)
		note := acp.Peek[struct {
			Pid                   int
			SessionID, Entrypoint string
		}](data)
		if leader, err := unix.Getsid(note.Pid); err == nil && leader == o.pid && !strings.HasPrefix(note.Entrypoint, "sdk") {
			return note.SessionID
		}
	}
	return ""
}
