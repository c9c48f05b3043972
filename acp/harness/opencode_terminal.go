package harness

import (
	"cmp"
	"context"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"battlelab/store/lazy"
)

var opencodeUI = ui{
	open: opencodeOpen, read: opencodeRead, waiting: opencodeWaiting,
	follow: func(o *opening, _ screen, _ string) string { return o.trail() },
	adjust: keepRunning, pastes: opencodePastes,
	lag:     5 * time.Second,     // the first message after a resume shows late
	absorbs: true,                // the first Enter only completes the name of a command that takes arguments
	clear:   clearLines + "\x7f", // only a backspace leaves shell mode
	// Its choices go round, so there is no key that means "once" whichever is selected: opencodeRead checks that.
	allow: []string{"\r"}, deny: []string{escape}, interrupt: []string{escape, escape},
}

func opencodeOpen(_ context.Context, o *opening) error {
	o.flag("--session", o.Conversation)
	o.flag("--model", o.Model)
	o.flag("--agent", o.Mode)
	log := &opencodeLog{
		path:     filepath.Join(o.env.folder("XDG_DATA_HOME", ".local", "share"), "opencode", "log", "opencode.log"),
		settings: spelledUniquely(cmp.Or(o.env.get("OPENCODE_CONFIG"), "/nonexistent/opencode.json")),
	}
	if info, err := os.Stat(log.path); err == nil {
		log.offset = info.Size()
	}
	o.env, o.trail = append(o.env, "OPENCODE_CONFIG="+log.settings, "OPENCODE_LOG_LEVEL=INFO"), log.conversation
	return nil
}

// opencodePastes leaves a lone command's completion open, as only that runs the interface's own commands.
func opencodePastes(text string, images []string) []string {
	if strings.HasPrefix(text, "/") && len(strings.Fields(text)) == 1 {
		text = strings.TrimSpace(text)
	}
	return imagesApart(text, images)
}

// spelledUniquely names the same file in a way that nobody else does.
func spelledUniquely(path string) string {
	dir, file := filepath.Split(path)
	return cmp.Or(dir, "./") + strings.NewReplacer("0", "/", "1", "./").Replace(strconv.FormatUint(rand.Uint64(), 2)) + file
}

// opencodeLog finds our process's conversation in the log that all of OpenCode's processes share. Each marks
// its lines with a random run id, and ours is the first to load the settings file under our spelling.
type opencodeLog struct {
	path, settings string
	offset         int64
	run, current   string
	subagents      []string
}

var (
	opencodeLogLine = lazy.Regexp(`^\S+ \S+ run=(\w+) message=(loading|created|loop) (?:path|id|session\.id)=(.*)`)
)

func (l *opencodeLog) conversation() string {
	file, err := os.Open(l.path)
	if err != nil {
		return ""
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() < l.offset {
		l.offset = 0
	}
	_ = eachLine(io.NewSectionReader(file, l.offset, 1<<62), func(line []byte) bool { // the next look reads on
		l.offset += int64(len(line))
		if match := opencodeLogLine().FindStringSubmatch(string(line)); match != nil {
			l.note(match[1], match[2], match[3])
		}
		return true
	})
	return l.current
}

func (l *opencodeLog) note(run, event, rest string) {
	id, _, _ := strings.Cut(rest, " ")
	switch {
	case event == "loading":
		if l.run == "" && strings.Trim(rest, `"`) == l.settings {
			l.run = run
		}
	case run != l.run || slices.Contains(l.subagents, id):
	case event == "created" && strings.Contains(rest, " parentID=ses_"):
		l.subagents = append(l.subagents, id)
	case event == "created" || strings.HasSuffix(rest, " step=0"):
		l.current = id
	}
}

// opencodeRead has only the screen to go by, and reads only what is in or below the box at its foot, where no reply can reach.
func opencodeRead(s screen) Sight {
	edge := s.last(func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "╹▀") })
	footer := strings.TrimSpace(strings.Join(s.lines[edge+1:], " "))
	if edge < 0 || strings.Contains(footer, "┃") {
		return opencodeDialog(s)
	}
	focused, typed := opencodePrompt(s, edge)
	switch {
	case !focused:
		return Sight{State: ConsoleBlocked}
	case opencodeBusy().MatchString(footer):
		return Sight{State: ConsoleWorking, HalfTyped: typed}
	case s.bracketed && (strings.Contains(footer, "commands") || strings.Contains(footer, "shell")):
		return Sight{State: ConsoleIdle, HalfTyped: typed}
	}
	return Sight{State: ConsoleUnknown, HalfTyped: typed}
}

var (
	opencodeBusy = lazy.Regexp(`^[⬝■]|^\[⋯\]|(^| )esc .* interrupt|esc interrupt`)
	opencodeMenu = lazy.Regexp(`\S {3,}esc\b`)
)

// opencodePrompt reports whether the cursor is in the box above an edge, and not in a menu drawn over it.
func opencodePrompt(s screen, edge int) (focused, typed bool) {
	left, width := strings.Index(s.lines[edge], "╹"), strings.Count(s.lines[edge], "▀")
	var box []string
	top := edge
	for ; top > 0; top-- {
		line, inside := strings.CutPrefix(s.lines[top-1], strings.Repeat(" ", left)+"┃")
		if !inside {
			break
		}
		cells := []rune(line)
		box = slices.Insert(box, 0, strings.TrimSpace(string(cells[:min(len(cells), width)]))) // a sidebar may follow
	}
	if s.hidden || s.y <= top || s.y >= edge-2 || s.x < left+3 || opencodeMenu().MatchString(s.row(s.y-2)) && s.y-2 <= top {
		return false, false
	}
	// An empty box has a margin, the line or a placeholder that may wrap, a margin, and then the agent and the model.
	margin := 2
	if strings.HasPrefix(box[1], "Ask anything…") {
		margin, box[1] = max(margin, 2+slices.Index(box[2:], "")), ""
	}
	rest := box[margin+1:]
	empty := s.x == left+3 && s.y == top+1 && box[1]+box[margin] == "" && !slices.Contains(rest, "") && !slices.Contains(rest, "Shell")
	return true, !empty
}

// opencodeWaiting holds until a reply has begun: each ends in a line that names the agent, where a message has a bar.
func opencodeWaiting(s screen) bool {
	above := screen{lines: s.lines[:max(0, min(s.y-1, len(s.lines)))]}
	signed := above.last(func(line string) bool { return strings.HasPrefix(line, "     ▣") })
	return signed < 0 || signed < above.last(func(line string) bool { return strings.HasPrefix(line, "  ┃") })
}

// opencodeDialog reads the block that takes the place of the prompt.
func opencodeDialog(s screen) Sight {
	barred := func(line string) bool { return strings.HasPrefix(line, "  ┃") }
	end := s.last(barred) + 1
	if end == 0 {
		if s.title == "" || s.title == "OpenCode" {
			return Sight{State: ConsoleStarting}
		}
		return Sight{State: ConsoleUnknown}
	}
	top := screen{lines: s.lines[:end]}.last(func(line string) bool { return !barred(line) }) + 1
	choices := s.last(func(line string) bool { return strings.HasPrefix(line, "  ┃   Allow once   Allow always   Reject") })
	if choices < top || !strings.HasPrefix(s.row(top+1), "  ┃  △ Permission required") {
		return Sight{State: ConsoleBlocked}
	}
	var asked []string
	for _, line := range s.lines[top+2 : choices] {
		part, _, _ := strings.Cut(strings.TrimLeft(line, " ┃"), "     ") // a sidebar may follow
		if part != "" && !strings.HasPrefix(part, "# ") {
			asked = append(asked, strings.TrimPrefix(part, "$ "))
		}
	}
	// The choices that are not selected are grey.
	const always, reject = 19, 34
	onceSelected := s.faint(always, choices) && s.faint(reject, choices)
	return Sight{State: ConsoleBlocked, Permission: onceSelected, Asked: strings.Join(asked, " ")}
}
