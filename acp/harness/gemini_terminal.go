package harness

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"battlelab/store/lazy"
)

var geminiUI = ui{
	open: geminiOpen, read: geminiRead, follow: geminiFollow, restored: geminiRestored, caret: &caret{geminiPromptLine, 3},
	waiting: func(s screen) bool { return s.shows("Queued (press ") }, // while it starts its MCP servers
	adjust:  geminiAdjust, pastes: geminiPastes, literal: unslashed,
	// For 40 ms after it has handled a paste, it takes Enter for a new line, which it trims when it sends.
	settle: 100 * time.Millisecond, absorbs: true,
	clear: clearLines + "\x7f", unstick: leaveShellMode,
	allow: []string{"1"}, deny: []string{escape}, interrupt: []string{escape},
}

var geminiModes = map[string]string{"": "", "default": "default", "autoEdit": "auto_edit", "yolo": "yolo", "plan": "plan"}

func geminiOpen(_ context.Context, o *opening) error {
	mode, known := geminiModes[o.Mode]
	if !known {
		return fmt.Errorf("it has no mode %q; choose default, plan, autoEdit or yolo", o.Mode)
	}
	o.chooseOrResume()
	o.flag("--model", o.Model)
	o.flag("--approval-mode", mode)
	return nil
}

// chooseOrResume is for a harness that lets us choose a new conversation's id.
func (o *opening) chooseOrResume() {
	if o.Conversation == "" {
		o.Conversation = uuid.NewString()
		o.flag("--session-id", o.Conversation)
	} else {
		o.flag("--resume", o.Conversation)
	}
}

// geminiRead takes the state from the title. That says "Ready" behind a menu and the trust dialog too,
// so idle also takes a prompt line with the cursor in it.
func geminiRead(s screen) Sight {
	prompt, typed := geminiPrompt(s)
	switch icon, _, _ := strings.Cut(s.title, " "); {
	case icon == "✋":
		return choiceDialog(s, "1. Allow once")
	case icon == "✦" || icon == "⏲":
		return Sight{State: ConsoleWorking, HalfTyped: typed}
	case icon == "◇" && prompt && s.bracketed:
		return Sight{State: ConsoleIdle, HalfTyped: typed}
	case prompt && s.bracketed:
		return Sight{State: ConsoleUnknown, HalfTyped: typed} // a setting keeps the state out of the title
	case !prompt && s.shows(" Resuming session..."):
		return Sight{State: ConsoleStarting}
	case !prompt && (s.shows("╰──") || s.shows("INSERT mode") || s.shows(geminiPicker)):
		return Sight{State: ConsoleBlocked}
	case icon == "◇" && s.bracketed:
		return Sight{State: ConsoleUnknown}
	}
	return Sight{State: ConsoleStarting}
}

// geminiPicker heads the list that /resume opens.
const geminiPicker = "Chat Sessions ("

// The mark is * in yolo mode and ! in shell mode.
var geminiPromptLine = lazy.Regexp(`^ ([>*!])(?: (.*))?$`)

func geminiPrompt(s screen) (found, typed bool) {
	const start = 3
	if s.x < start || s.y >= len(s.lines) {
		return false, false
	}
	top := screen{lines: s.lines[:s.y+1]}.last(func(line string) bool { return strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "   ") })
	match := geminiPromptLine().FindStringSubmatch(strings.TrimRight(s.row(top), " "))
	if match == nil || match[2] == "  Press 'i' for INSERT mode." {
		return false, false
	}
	placeholder := strings.HasPrefix(match[2], "  Type your message") || match[2] == "  Press 'Esc' for NORMAL mode."
	return true, match[1] == "!" || !placeholder || s.x != start || s.y != top
}

// geminiRestored looks for a message, or for a reply so long that it has pushed the banner away.
// A message sent sooner would reach the model without the conversation, and then be dropped from it.
func geminiRestored(s screen) bool {
	// Its first frame has no banner: only the rows around the prompt line.
	const rowsAbove, rowsBelow = 8, 7
	full := s.y > rowsAbove && s.y >= len(s.lines)-rowsBelow
	above := screen{lines: s.lines[:s.y]}
	message := above.last(func(line string) bool { return strings.HasPrefix(line, "✦ ") || strings.HasPrefix(line, " > ") })
	return message >= 0 || full && !above.shows("▝▀") && !above.shows("Be specific for the best results")
}

func leaveShellMode(s screen) string {
	if line := s.row(s.y); strings.HasPrefix(line, " ! ") || strings.HasPrefix(line, "! ") {
		return escape
	}
	return ""
}

// choiceDialog reads the lowest numbered list, which is a permission dialog of Gemini's or Qwen's
// only if it begins and ends as those do.
func choiceDialog(s screen, allowOnce string) Sight {
	bare := screen{lines: make([]string, len(s.lines))}
	for y, line := range s.lines {
		bare.lines[y] = strings.Trim(line, " │█●›←")
	}
	first := bare.last(func(line string) bool { return strings.HasPrefix(line, "1. ") })
	refusal := bare.last(func(line string) bool { return strings.HasSuffix(line, ". No, suggest changes (esc)") })
	sight := Sight{State: ConsoleBlocked, Permission: bare.row(first) == allowOnce && refusal > first}
	if sight.Permission {
		call := bare.row(bare.last(func(line string) bool { return strings.HasPrefix(line, "? ") }))
		sight.Asked = strings.Join(strings.Fields(strings.TrimPrefix(call, "? ")), " ")
	}
	return sight
}

// geminiFolder is where Gemini keeps its files about the directory, or "" before it has any.
func geminiFolder(o *opening) string {
	dir, _ := filepath.EvalSymlinks(o.launch.Dir) // it has started there
	folders := glob(filepath.Join(o.env.folder("GEMINI_CLI_HOME"), ".gemini", "tmp"), "*")
	if at := slices.IndexFunc(folders, func(folder string) bool { return geminiDir(folder) == dir }); at >= 0 && dir != "" {
		return folders[at]
	}
	return ""
}
