package harness

import (
	"context"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"battlelab/acp"
)

var claudeUI = ui{
	install: "npm install -g @anthropic-ai/claude-code",
	open:    claudeOpen, follow: claudeFollow,
	read:   func(s screen) Sight { return readReported(s, '❯') },
	settle: 30 * time.Millisecond,
	clear:  clearLines,
	allow:  []string{"1"}, deny: []string{escape}, interrupt: []string{escape},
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
