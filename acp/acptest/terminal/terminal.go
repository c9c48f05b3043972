// Package terminal drives a real program in a pseudo-terminal, as a person
// would: it types, clicks and reads the screen.
//
//	term := terminal.Start(t, exec.Command(binary), 80, 24)
//	term.WaitFor("Ready")
//	term.Type("hello")
//	term.Press("enter")
//
// Waits are woken by output, and fail the test with the screen as it stands.
// Call the methods from the test's own goroutine.
package terminal

import (
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"battlelab/acp/process"
)

// A Terminal is a running program and the screen that it draws on.
type Terminal struct {
	// Timeout is how long a wait may take before it fails the test.
	Timeout time.Duration

	t       testing.TB
	cmd     *exec.Cmd
	pty     process.PTY
	initial unix.Termios

	mu       sync.Mutex
	screen   *screen
	raw      []byte
	changed  chan struct{} // closed and replaced by each change
	observer func(screen string, read time.Time)

	drained chan struct{} // closed when there will be no more output
	exited  chan struct{}
}

// Start runs cmd as the leader of a session in a new terminal. Any standard
// stream that cmd already has is left alone. When the test ends, the program's
// process group is killed if it still runs.
func Start(t testing.TB, cmd *exec.Cmd, cols, rows int) *Terminal {
	t.Helper()
	pty, tty, err := process.OpenPTY(cols, rows)
	if err != nil {
		t.Fatalf("opening a terminal: %v", err)
	}
	defer tty.Close()
	t.Cleanup(func() { pty.Close() })

	initial, err := pty.Termios()
	if err != nil {
		t.Fatalf("reading the terminal's settings: %v", err)
	}
	attach(cmd, tty)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}

	term := &Terminal{
		Timeout: time.Minute, t: t, cmd: cmd, pty: pty, initial: initial, screen: newScreen(cols, rows, pty),
		changed: make(chan struct{}), drained: make(chan struct{}), exited: make(chan struct{}),
	}
	go term.pump()
	go func() {
		_ = cmd.Wait() // WaitExit reports the status
		close(term.exited)
	}()
	t.Cleanup(term.stop)
	return term
}

// output is one read from the program.
type output struct {
	bytes []byte
	at    time.Time
}

// read runs ahead of the drawing, so that the emulator's work is no part of an output's time.
func (term *Terminal) read(outputs chan<- output) {
	defer close(outputs)
	buf := make([]byte, 64<<10)
	for {
		n, err := term.pty.Read(buf)
		outputs <- output{slices.Clone(buf[:n]), time.Now()}
		if err != nil {
			return
		}
	}
}

func (term *Terminal) pump() {
	defer close(term.drained)
	outputs := make(chan output, 16)
	go term.read(outputs)
	for out := range outputs {
		term.change(func() {
			term.raw = append(term.raw, out.bytes...)
			term.screen.write(out.bytes)
			if term.observer != nil {
				term.observer(term.screen.String(), out.at)
			}
		})
	}
}

// Observe has see called after each output, with the screen and the time at which that output
// was read, until the next Observe. It may be nil, and must not use the terminal.
func (term *Terminal) Observe(see func(screen string, read time.Time)) {
	term.mu.Lock()
	defer term.mu.Unlock()
	term.observer = see
}

func (term *Terminal) change(apply func()) {
	term.mu.Lock()
	defer term.mu.Unlock()
	apply()
	close(term.changed)
	term.changed = make(chan struct{})
}

func (term *Terminal) stop() {
	select {
	case <-term.exited:
	default:
		_ = syscall.Kill(-term.Pid(), syscall.SIGKILL) // fails only if it has just exited
	}
	term.Hangup()
	<-term.exited
	term.screen.close()
}

// Pid is the program's process id.
func (term *Terminal) Pid() int { return term.cmd.Process.Pid }

// Screen returns the visible text, without styles or trailing blanks.
func (term *Terminal) Screen() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.screen.String()
}

// Raw returns every byte that the program has written so far.
func (term *Terminal) Raw() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return string(term.raw)
}

// Modes lists how the terminal differs from a fresh one, such as "?1049h" for
// the alternate screen, "?25l" for a hidden cursor, [KittyKeyboard] and
// [ModifyOtherKeys]. It is empty after a program that cleans up.
func (term *Terminal) Modes() []string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return term.screen.modes.changed()
}

// TermiosRestored reports whether echo, line editing and the other settings of
// the terminal's driver are as they were at the start. Ask before any Hangup.
func (term *Terminal) TermiosRestored() bool {
	term.t.Helper()
	now, err := term.pty.Termios()
	if err != nil {
		term.t.Fatalf("reading the terminal's settings: %v", err)
	}
	return now == term.initial
}

// Resize changes the size of the window, and the program is told.
func (term *Terminal) Resize(cols, rows int) {
	term.t.Helper()
	term.change(func() { term.screen.Resize(cols, rows) })
	if err := term.pty.Resize(cols, rows); err != nil {
		term.t.Fatalf("resizing the terminal: %v", err)
	}
}

// Hangup closes the terminal under the program, as closing its window does.
func (term *Terminal) Hangup() {
	term.pty.Close()
	<-term.drained
}

// Signal sends a signal to the program alone.
func (term *Terminal) Signal(signal os.Signal) {
	term.t.Helper()
	if err := term.cmd.Process.Signal(signal); err != nil {
		term.fail("sending %v: %v", signal, err)
	}
}
