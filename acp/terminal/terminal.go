// Package terminal runs a program in a pseudo-terminal and keeps the screen that it draws.
//
// A pane draws [Terminal.View] and passes on the user's keys, mouse and pastes, none of which blocks.
// A harness's driver reads [Terminal.Snapshot] and types under [Terminal.Exclusive].
// Nothing that the program writes is passed through: a view holds only text and colours.
package terminal

import (
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	uv "github.com/charmbracelet/ultraviolet"

	"battlelab/acp/process"
	"battlelab/redact"
)

const (
	maxCols, maxRows = 1000, 500
	// longestHold is about how long a flood of output keeps others from the screen.
	longestHold = time.Millisecond
	// sip is how many bytes are drawn between looks at the clock.
	sip = 64
)

// Config says what to run. Without a size, the terminal is 80x24.
type Config struct {
	Command    process.Command
	Cols, Rows int
	Redactor   *redact.Redactor
}

// A Terminal is a program and its screen, which can still be read after it has ended. It is safe for concurrent use.
type Terminal struct {
	process  *process.Process
	pty      process.PTY
	redactor *redact.Redactor
	outbox   *outbox
	turn     chan struct{} // full during Exclusive
	exited   chan struct{}

	mu        sync.Mutex
	blurred   bool
	screen    *screen
	changed   chan struct{} // nil while nobody waits
	outputs   int
	inputs    int
	lastInput uv.Key
	holding   bool
	held      []input
}

// Start runs a command in a new terminal.
func Start(config Config) (*Terminal, error) {
	cols, rows := 80, 24
	if config.Cols > 0 && config.Rows > 0 {
		cols, rows = fit(config.Cols, config.Rows)
	}
	config.Command.Env = environment(config.Command.Env)
	p, pty, err := process.StartInTerminal(config.Command, cols, rows)
	if err != nil {
		return nil, err
	}
	t := &Terminal{
		process: p, pty: pty, redactor: config.Redactor, outbox: &outbox{pty: pty},
		turn: make(chan struct{}, 1), exited: make(chan struct{}),
	}
	if t.redactor == nil {
		t.redactor = redact.New()
	}
	t.screen = newScreen(cols, rows, t.outbox.reply)
	go t.pump()
	return t, nil
}

// fit leaves room for a wide character, and bounds the memory of a screen.
func fit(cols, rows int) (int, int) { return min(max(cols, 2), maxCols), min(max(rows, 1), maxRows) }

// outerSettings describe the terminal that the workbench itself runs in, and would mislead the program.
var outerSettings = []string{
	"TERM", "COLORTERM", "COLUMNS", "LINES", "TERMCAP", "TERM_PROGRAM", "TERM_PROGRAM_VERSION", "LC_TERMINAL",
	"TMUX", "TMUX_PANE", "STY", "ZELLIJ", "KITTY_WINDOW_ID", "WEZTERM_PANE", "ITERM_SESSION_ID", "VTE_VERSION",
}

func environment(env []string) []string {
	env = slices.DeleteFunc(slices.Clone(env), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains(outerSettings, name)
	})
	return append(env, "TERM=xterm-256color", "COLORTERM=truecolor")
}

func (t *Terminal) pump() {
	buf := make([]byte, 32<<10)
	for {
		n, err := t.process.Stdout.Read(buf)
		for rest := buf[:n]; len(rest) > 0; runtime.Gosched() {
			rest = t.draw(rest)
		}
		if err != nil {
			break
		}
	}
	<-t.process.Exited()
	t.pty.Close()
	t.mu.Lock()
	defer t.mu.Unlock()
	close(t.exited)
	t.announce()
}

// draw puts output on the screen for a moment, and returns what it did not get to.
func (t *Terminal) draw(output []byte) (rest []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for start := time.Now(); len(output) > 0 && time.Since(start) < longestHold; {
		n := min(sip, len(output))
		t.screen.write(output[:n])
		output = output[n:]
	}
	t.outputs++
	t.announce()
	return output
}

func (t *Terminal) announce() {
	if t.changed != nil {
		close(t.changed)
		t.changed = nil
	}
}

// Changed is closed at the next output, input, resize or exit. Take it before the snapshot or view that it is to follow.
func (t *Terminal) Changed() <-chan struct{} {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.changed == nil {
		t.changed = make(chan struct{})
	}
	return t.changed
}

// Resize changes the size of the screen, and the program is told.
func (t *Terminal) Resize(cols, rows int) {
	cols, rows = fit(cols, rows)
	t.mu.Lock()
	defer t.mu.Unlock()
	if cols == t.screen.Width() && rows == t.screen.Height() {
		return
	}
	t.screen.pages[1].eraseSecrets(t.redactor)
	t.screen.resize(cols, rows)
	_ = t.pty.Resize(cols, rows) // the program may have ended
	t.announce()
}

// Trace identifies the program.
func (t *Terminal) Trace() process.Trace { return t.process.Trace() }

// Stop hangs up on the program and ends all that it started. It returns when they are gone.
func (t *Terminal) Stop() {
	t.process.Stop()
	<-t.exited
}

// Exited is closed once the program has ended and its last output is on the screen.
func (t *Terminal) Exited() <-chan struct{} { return t.exited }

// Outcome waits for the program to end, and says how it did, such as "exit status 1".
func (t *Terminal) Outcome() string { return t.process.Outcome() }

// Succeeded waits for the program to end, and reports whether its exit status was 0.
func (t *Terminal) Succeeded() bool { return t.process.Succeeded() }
