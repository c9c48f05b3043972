package harness

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"battlelab/acp"
	"battlelab/store/lazy"
)

var qwenUI = ui{
	open: qwenOpen, read: qwenRead, follow: qwenFollow, caret: &caret{lazy.Regexp(`^[>*!]( |$)`), 2},
	adjust: keepRunning, literal: unslashed, pastes: imagesApart,
	settle: 50 * time.Millisecond,
	clear:  clearLines + "\x7f", unstick: leaveShellMode,
	allow: []string{"1"}, deny: []string{escape}, interrupt: []string{escape},
}

// qwenModelRoute is what the ACP route puts around a model's name, as in "$runtime|openai|NAME(openai)".
var qwenModelRoute = lazy.Regexp(`^\$runtime\|[^|]*\||\([\w-]+\)$`)

func qwenOpen(_ context.Context, o *opening) error {
	if !slices.Contains([]string{"", "default", "plan", "auto-edit", "auto", "yolo"}, o.Mode) {
		return fmt.Errorf("it has no mode %q; choose default, plan, auto-edit, auto or yolo", o.Mode)
	}
	o.chooseOrResume()
	o.flag("--model", qwenModelRoute().ReplaceAllString(o.Model, ""))
	o.flag("--approval-mode", o.Mode)
	return nil
}

// qwenRead takes the state from the title, which has no sign for idle, and from the footer, where no reply can reach.
func qwenRead(s screen) Sight {
	footer, typed := qwenPrompt(s)
	switch {
	case strings.HasPrefix(s.title, "✳"):
		return qwenDialog(s)
	case strings.HasPrefix(s.title, "◐") || footer.shows("Enter to steer"):
		return Sight{State: ConsoleWorking, HalfTyped: typed}
	case footer.lines != nil && s.bracketed && s.title != "" && !qwenStarting(s):
		return Sight{State: ConsoleIdle, HalfTyped: typed}
	case footer.lines == nil && (s.shows("1. ") || s.shows("Esc to ")):
		return Sight{State: ConsoleBlocked}
	case footer.lines == nil && s.shows("───") && !s.shows(" Initializing..."):
		return Sight{State: ConsoleUnknown}
	}
	return Sight{State: ConsoleStarting}
}

var qwenChoice = lazy.Regexp(`^\d+\. `)

// qwenDialog also knows the shorter dialog of a subagent, which has its call between a heading and the question.
func qwenDialog(s screen) Sight {
	const allowOnce = "1. Yes, allow once"
	if sight := choiceDialog(s, allowOnce); sight.Permission {
		return sight
	}
	bare := screen{lines: make([]string, len(s.lines))}
	for y, line := range s.lines {
		bare.lines[y] = strings.Trim(line, " │›")
	}
	heading := bare.last(func(line string) bool { return strings.HasPrefix(line, "Approval requested by ") })
	first := bare.last(func(line string) bool { return strings.HasPrefix(line, "1. ") })
	refusal := bare.row(bare.last(qwenChoice().MatchString))
	if heading < 0 || first < heading || bare.row(first) != allowOnce || !strings.HasSuffix(refusal, ". No") {
		return Sight{State: ConsoleBlocked}
	}
	call := strings.Join(strings.Fields(strings.Join(bare.lines[heading+1:first], " ")), " ")
	return Sight{State: ConsoleBlocked, Permission: true, Asked: strings.TrimSuffix(call, " Do you want to proceed?")}
}

func qwenStarting(s screen) bool { return strings.Contains(s.row(s.y-2), "Initializing...") }

// qwenPrompt finds the prompt line around the cursor, and gives the lines from the rule below it.
func qwenPrompt(s screen) (footer screen, typed bool) {
	const start = 2
	rule := func(line string) bool { return strings.HasPrefix(line, "──") } // a long hint can spill over the rest
	if s.y >= len(s.lines) || s.x < start || rule(s.lines[s.y]) {
		return footer, false
	}
	top, below := screen{lines: s.lines[:s.y]}.last(rule)+1, slices.IndexFunc(s.lines[s.y:], rule)
	if top == 0 || below < 0 || strings.IndexAny(s.lines[top], ">*!") != 0 {
		return footer, false
	}
	footer.lines = s.lines[s.y+below:]
	if footer.shows("NORMAL") && footer.shows("-- ") {
		return screen{}, false // in vim's normal mode, keys are commands
	}
	// The placeholder may be any words that the model suggests, and then only its colour tells it from text.
	placeholder := strings.HasPrefix(s.lines[top][1:], "   Type your message") || s.faint(start+1, top) || s.faint(start+2, top)
	empty := placeholder && s.x == start && s.y == top && s.lines[top][0] != '!'
	return footer, !empty || strings.HasPrefix(s.row(top-2), "  Attachments: ")
}

// qwenFollow reads the note that each of its processes keeps. Ours is a child, in the session of the process that we started.
func qwenFollow(o *opening, _ screen, _ string) string {
	for _, path := range glob(o.env.folder("QWEN_HOME", ".qwen"), "sessions/*.json") {
		data, _ := os.ReadFile(path) // its process may just have ended
		note := acp.Peek[struct {
			Pid             int
			SessionID, Kind string
		}](data)
		if leader, err := unix.Getsid(note.Pid); err == nil && leader == o.pid && note.Kind == "tui" {
			return note.SessionID
		}
	}
	return ""
}
