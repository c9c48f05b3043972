package harness

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"battlelab/store/lazy"
)

var codexUI = ui{
	install: "npm install -g @openai/codex",
	open:    codexOpen, read: codexRead, follow: codexFollow, pastes: codexPastes,
	efforts: []string{"none", "minimal", "low", "medium", "high", "xhigh", "max", "ultra", "persistent"},
	clear:   clearLines + "\x7f", // only a backspace leaves shell mode
	allow:   []string{"y"}, deny: []string{escape}, interrupt: []string{escape},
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

// codexPastes gives images as URLs: a plain path with a space would stay text.
func codexPastes(text string, images []string) []string {
	var urls []string
	for _, path := range images {
		urls = append(urls, (&url.URL{Scheme: "file", Path: path}).String())
	}
	return imagesApart(text, urls)
}

// codexSparkles drift over the blanks around an empty prompt line.
var codexSparkles = lazy.Regexp(`\p{Braille}`)

func codexRead(s screen) Sight {
	s.lines = slices.Clone(s.lines)
	for y, line := range s.lines {
		s.lines[y] = strings.TrimRight(codexSparkles().ReplaceAllString(line, " "), " ")
	}
	sight := readReported(s, codexPrompt)
	if sight.Permission && sight.Asked == "" {
		question := s.last(func(line string) bool { return strings.HasPrefix(line, "  Would you like to ") })
		command := s.last(func(line string) bool { return strings.HasPrefix(line, "  $ ") })
		if question >= 0 {
			sight.Asked = strings.TrimPrefix(strings.TrimSpace(s.lines[max(question, command)]), "$ ")
		}
	}
	return sight
}

// codexPrompt looks up from the cursor, past the indented lines of a draft. Its rules are drawn only in some terminals.
// A menu hides the cursor or has a hint below it, and a search puts the cursor in the last line.
func codexPrompt(s screen) (found, typed bool) {
	footer := s.last(func(line string) bool { return line != "" })
	if s.hidden || footer <= s.y || slices.ContainsFunc(s.lines[max(s.y+1, footer-1):], dialogHint().MatchString) {
		return false, false
	}
	top := screen{lines: s.lines[:s.y+1]}.last(func(line string) bool { return line != "" && !strings.HasPrefix(line, "  ") })
	return s.promptAt(top, "›")
}

var codexTitleID = lazy.Regexp(`[0-9a-f]{8}-[0-9a-f-]{20,}`)

// codexFollow completes the id, which the title cuts short, from the name of the conversation's lock.
func codexFollow(o *opening, s screen, known string) string {
	start := codexTitleID().FindString(s.title)
	if strings.HasPrefix(known, start) {
		return known
	}
	if locks := glob(o.env.folder("CODEX_HOME", ".codex"), "thread-writer-locks/"+start+"*.lock"); len(locks) == 1 {
		return strings.TrimSuffix(filepath.Base(locks[0]), ".lock")
	}
	return ""
}
