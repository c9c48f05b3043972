package harness

import (
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
)

// dialogHint is how a dialog tells the user what to press.
var dialogHint = regexp.MustCompile(`(?i)\benter\b.*\b(confirm|continue|select|esc)\b|^\s*[❯›>] \d\. `)

// readReported reads a harness that reports its state with OSC 7501 and rules off its prompt line, which begins with mark.
// The report does not cover the menus that a user opens, so idle also takes a prompt line with the cursor in it.
func readReported(s screen, mark rune) Sight {
	report := map[string]string{}
	for pair := range strings.SplitSeq(s.status, ":") {
		name, value, _ := strings.Cut(pair, "=")
		report[name] = value
	}
	prompt, typed := s.ruledPrompt(mark)
	switch state := report["state"]; {
	case state == "blocked":
		asked, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(report["msg"], "="))
		return Sight{State: ConsoleBlocked, Permission: report["kind"] == "permission", Asked: string(asked)}
	case state == "working":
		return Sight{State: ConsoleWorking, HalfTyped: typed}
	case state == "" && (prompt || !slices.ContainsFunc(s.lines, dialogHint.MatchString)):
		return Sight{State: ConsoleStarting, HalfTyped: typed}
	case !prompt || !s.bracketed:
		return Sight{State: ConsoleBlocked}
	}
	return Sight{State: ConsoleIdle, HalfTyped: typed}
}

// ruledPrompt reports whether the cursor is in a prompt line between two rules, and whether that holds text.
// A ! in place of the mark is shell mode, which counts as text: it would make a command of the next paste.
func (s screen) ruledPrompt(mark rune) (found, typed bool) {
	rule := func(line string) bool { return strings.HasPrefix(line, "───") }
	if s.y >= len(s.lines) || rule(s.lines[s.y]) {
		return false, false
	}
	top := screen{lines: s.lines[:s.y]}.last(rule) + 1
	below := slices.IndexFunc(s.lines[s.y:], rule)
	if top == 0 || below < 0 {
		return false, false
	}
	if strings.HasPrefix(s.lines[top], "!") {
		return true, true
	}
	text, found := strings.CutPrefix(s.lines[top], string(mark))
	if !found {
		return false, false
	}
	const start = 2
	// The first cell of a placeholder may be drawn as the cursor.
	placeholder := s.x == start && s.y == top && (s.faint(start, top) || s.faint(start+1, top))
	empty := strings.TrimSpace(text) == "" && s.x <= start && s.y+below == top+1
	return true, !placeholder && !empty
}
