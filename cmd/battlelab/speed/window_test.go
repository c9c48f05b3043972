//go:build linux

package speed

import (
	"math/rand/v2"
	"strings"
	"syscall"
	"testing"
	"time"

	"battlelab/acp/acptest/terminal"
)

const (
	cols, rows = 160, 45
	// key is one cell wide and nowhere else on the screen, so its echoes can be counted.
	key = "ñ"
)

// A window is the workbench in a terminal.
type window struct {
	*terminal.Terminal
	b *testing.B
}

func (h *home) open(args ...string) window {
	w := window{terminal.Start(h.b, h.command(args...), cols, rows), h.b}
	w.WaitFor("BattleLab")
	return w
}

// openSession opens the workbench on a session that has had one turn, which keeps the agent's start out of the figures.
func (h *home) openSession() window {
	w := h.open("--harness", "load")
	w.turn("hello")
	return w
}

func (w window) close() {
	w.Signal(syscall.SIGTERM)
	w.WaitExit()
}

// compose types a message, and leaves it unsent.
func (w window) compose(message string) {
	w.Type(message)
	w.WaitFor("› " + message)
}

func (w window) turn(prompt string) {
	w.compose(prompt)
	w.Press("enter")
	w.WaitFor(lastWord(prompt))
}

func (w window) newSession() {
	w.Press("ctrl+n")
	w.WaitFor("Ready")
	w.Press("enter")
	w.WaitFor("Type a message below")
}

func showing(text string) func(string) bool {
	return func(screen string) bool { return strings.Contains(screen, text) }
}

// await acts, and gives the time at which the output was read that made the screen as wanted.
func (w window) await(act func(), done func(screen string) bool) time.Time {
	w.b.Helper()
	seen := make(chan time.Time, 1)
	w.Observe(func(screen string, read time.Time) {
		if len(seen) == 0 && done(screen) {
			seen <- read
		}
	})
	act()
	w.WaitUntil("the result", func(string) bool { return len(seen) > 0 })
	w.Observe(nil)
	return <-seen
}

// timed is how long an act takes to show. It starts at a random moment, so as not to lock on to the frame clock.
func (w window) timed(act func(), done func(screen string) bool) time.Duration {
	w.b.Helper()
	time.Sleep(around(30 * time.Millisecond))
	var start time.Time
	return w.await(func() { start = time.Now(); act() }, done).Sub(start)
}

func (w window) pressing(keys ...string) func() { return func() { w.Press(keys...) } }

// around is from 5/8 to 11/8 of a time.
func around(mean time.Duration) time.Duration { return mean*5/8 + rand.N(mean*6/8) }

// typeKeys types on a schedule, echoed or not, so that a stall costs every key that it delays.
func (w window) typeKeys(l *line, count int, gap time.Duration) {
	w.b.Helper()
	var sent, echoed []time.Time
	all := make(chan struct{})
	w.Observe(func(screen string, read time.Time) {
		for shown := min(strings.Count(screen, key), count); len(echoed) < shown; {
			if echoed = append(echoed, read); len(echoed) == count {
				close(all)
			}
		}
	})
	for due := time.Now(); len(sent) < count; due = due.Add(around(gap)) {
		time.Sleep(time.Until(due))
		sent = append(sent, time.Now())
		w.Type(key)
	}
	select {
	case <-all:
	case <-time.After(w.Timeout):
		w.b.Fatalf("not every key was echoed; the screen:\n%s", w.Screen())
	}
	w.Observe(nil)
	for i := range sent {
		l.took(echoed[i].Sub(sent[i]))
	}
}

// typeFast is 100 keys in 3 s, in a window that has settled.
func (w window) typeFast(l *line) {
	w.b.Helper()
	w.settle()
	w.typeKeys(l, 100, 30*time.Millisecond)
}
