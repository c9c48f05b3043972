package terminal

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
)

// WaitFor waits until all of texts are on the screen together, and returns it.
func (term *Terminal) WaitFor(texts ...string) string {
	term.t.Helper()
	return term.WaitUntil(fmt.Sprintf("%q to show", texts), func(screen string) bool {
		return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(screen, text) })
	})
}

// WaitGone waits until text is not on the screen, and returns it.
func (term *Terminal) WaitGone(text string) string {
	term.t.Helper()
	return term.WaitUntil(fmt.Sprintf("%q to go", text), func(screen string) bool { return !strings.Contains(screen, text) })
}

// WaitUntil returns the first screen that satisfies done, which is asked again
// after each output and may use Raw and Modes too.
func (term *Terminal) WaitUntil(what string, done func(screen string) bool) string {
	term.t.Helper()
	timeout := time.After(term.Timeout)
	for ended := false; ; {
		term.mu.Lock()
		screen, changed := term.screen.String(), term.changed
		term.mu.Unlock()
		if done(screen) {
			return screen
		}
		if ended {
			term.fail("the program's output ended while waiting for %s", what)
		}
		select {
		case <-changed:
		case <-term.drained:
			ended = true
		case <-timeout:
			term.fail("waited %v for %s", term.Timeout, what)
		}
	}
}

// WaitExit waits until the program has exited and its last output is drawn.
func (term *Terminal) WaitExit() *os.ProcessState {
	term.t.Helper()
	term.await(term.exited, "the program to exit")
	term.await(term.drained, "what the program started to let go of the terminal")
	return term.cmd.ProcessState
}

func (term *Terminal) await(event <-chan struct{}, what string) {
	term.t.Helper()
	select {
	case <-event:
	case <-time.After(term.Timeout):
		term.fail("waited %v for %s", term.Timeout, what)
	}
}

func (term *Terminal) fail(format string, args ...any) {
	term.t.Helper()
	term.t.Fatalf("%s; the screen:\n%s", fmt.Sprintf(format, args...), term.Screen())
}
