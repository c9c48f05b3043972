package harness

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
)

// ui is what we know of a harness's own interface. Only read is needed; without it the state is unknown.
type ui struct {
	// install gets the program, where that differs from the ACP route's.
	install string
	// open adds the seat's arguments and settings. It sets the conversation if it chooses one.
	open func(context.Context, *opening) error
	// efforts lists those that open can pass on.
	efforts []string
	// read tells State, Permission, Asked and HalfTyped from one screen, and is called after every change.
	// Idle needs the prompt line in sight and taking keys. HalfTyped must hold for a paste that is folded away.
	read func(screen) Sight
	// follow finds the conversation that is open now, or "" to keep the last one known.
	// It may read files: it is called on one goroutine, a few times a second while the screen changes.
	follow func(o *opening, s screen, known string) string
	// adjust changes a message that the harness would otherwise alter, or act on itself.
	adjust func(*opening, Paste) (Paste, error)
	// pastes arranges a message so that its images are attached. Each part is a paste of its own.
	// By default the paths follow the text, a line each.
	pastes func(text string, images []string) []string
	// literal keeps a text's leading / or ! from making a command, where a space before it does not.
	literal func(text string) string
	// settle is how long a paste must have been on the screen before an Enter submits it.
	settle time.Duration
	// lag is how long it may look idle after it has taken a message.
	lag time.Duration
	// absorbs is set where an Enter that came too soon leaves the text as it was, so that another may follow.
	absorbs bool
	// caret is set where losing the focus takes the cursor out of the prompt line, and with it read's sign of idle.
	caret *caret
	// restored reports that a resumed conversation is on the screen, where the prompt line comes before it.
	restored func(screen) bool
	// waiting reports that a message just submitted is in sight and its turn has yet to begin, where that looks idle.
	waiting func(screen) bool
	// clear empties the prompt line, or a part of it: it is repeated while text is left. It must be harmless on an empty one.
	clear string
	// unstick gives the key to press in place of clear when the prompt line is in a mode that clear does not leave, or else "".
	unstick func(screen) string
	// allow and deny are the keys that answer a permission dialog, for this once. interrupt cancels a turn.
	// Each string is written by itself, after a pause.
	allow, deny, interrupt []string
}

func (u ui) clearing(s screen) string {
	if u.unstick == nil {
		return u.clear
	}
	return cmp.Or(u.unstick(s), u.clear)
}

// opening is a console about to start.
type opening struct {
	Seat
	launch Launch
	// args starts as the harness's terminal command, with its program's full path.
	args []string
	env  environ
	// began and pid are for follow.
	began time.Time
	pid   int
	// trail is for a follow that keeps its place in a log.
	trail func() string
}

// flag adds --name=value unless the value is empty. In one word, no value can pass for a flag.
func (o *opening) flag(name, value string) {
	if value != "" {
		o.args = append(o.args, name+"="+value)
	}
}

// screen is what a terminal shows.
type screen struct {
	lines []string
	// x and y are the cursor's column and row.
	x, y  int
	title string
	// status is the last OSC 7501 report, such as "state=idle:app=codex".
	status string
	// hidden is set while the cursor is not shown.
	hidden bool
	// bracketed is set while the program asks for bracketed paste.
	bracketed bool
	// faint reports whether a cell is drawn dim, as placeholders are.
	faint func(x, y int) bool
}

// row is the line at a row, or "" beyond the screen.
func (s screen) row(y int) string {
	if y < 0 || y >= len(s.lines) {
		return ""
	}
	return s.lines[y]
}

// shows reports whether some line holds the text.
func (s screen) shows(text string) bool {
	return s.last(func(line string) bool { return strings.Contains(line, text) }) >= 0
}

// last is the lowest row whose line matches, or -1.
func (s screen) last(match func(line string) bool) int {
	for y, line := range slices.Backward(s.lines) {
		if match(line) {
			return y
		}
	}
	return -1
}

// imagesApart is for a harness that attaches an image only when its path is the whole of a paste.
func imagesApart(text string, images []string) []string {
	return append(slices.Clip(images), text)
}

const escape = "\x1b"

// clearLines is Ctrl+K and then Ctrl+U, each of which takes a line or a line break from one side of the cursor.
var clearLines = strings.Repeat("\x0b", 8) + strings.Repeat("\x15", 8)
