package harness

import (
	"encoding/base64"
	"slices"
	"strings"

	"battlelab/store/lazy"
)

// dialogHint is how a dialog tells the user what to press.
var dialogHint = lazy.Regexp(`(?i)\benter\b.*\b(confirm|continue|select|esc)\b|^\s*[❯›>] \d\. `)

// readReported reads a harness that reports its state with OSC 7501; find looks for its prompt line.
// The report does not cover the menus that a user opens, so idle also takes a prompt line with the cursor in it.
func readReported(s screen, find func(screen) (found, typed bool)) Sight {
	report := s.report()
	prompt, typed := find(s)
	switch state := report["state"]; {
	case state == "blocked":
		return Sight{State: ConsoleBlocked, Permission: report["kind"] == "permission", Asked: report["msg"], Thread: s.thread()}
	case state == "working":
		return Sight{State: ConsoleWorking, HalfTyped: typed}
	case state == "" && (prompt || !slices.ContainsFunc(s.lines, dialogHint().MatchString)):
		return Sight{State: ConsoleStarting, HalfTyped: typed}
	case !prompt || !s.bracketed:
		return Sight{State: ConsoleBlocked}
	}
	return Sight{State: ConsoleIdle, HalfTyped: typed}
}

// report gives the members of the last report, with its message decoded.
func (s screen) report() map[string]string {
	report := map[string]string{}
	for pair := range strings.SplitSeq(s.status, ":") {
		name, value, _ := strings.Cut(pair, "=")
		report[name] = value
	}
	message, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(report["msg"], "="))
	report["msg"] = string(message)
	return report
}

// promptAt reads the prompt line that begins with mark in a row, and has the cursor.
// A ! in place of the mark is shell mode, which counts as text: it would make a command of the next paste.
func (s screen) promptAt(top int, mark string) (found, typed bool) {
	if strings.HasPrefix(s.row(top), "!") {
		return true, true
	}
	text, found := strings.CutPrefix(s.row(top), mark)
	const start = 2
	// The first cell of a placeholder may be drawn as the cursor.
	blank := strings.TrimSpace(text) == "" || s.faint(start, top) || s.faint(start+1, top)
	empty := blank && s.x <= start && s.y == top && !strings.HasPrefix(s.row(top+1), "  ")
	return found, found && !empty
}
