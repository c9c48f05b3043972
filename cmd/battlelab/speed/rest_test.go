//go:build linux

package speed

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// launch times a start until a typed character shows in the composer.
func (h *home) launch(l *line) window {
	start := time.Now()
	w := h.open("--harness", "load")
	l.took(w.await(func() { w.Type(key) }, showing(key)).Sub(start))
	w.Press("backspace")
	w.WaitGone(key)
	return w
}

func BenchmarkLaunch(b *testing.B) {
	h := newHome(b)
	for b.Loop() {
		for range 15 {
			h.launch(launchEmpty).close()
		}
	}
}

func BenchmarkLaunchAmongStored(b *testing.B) {
	h := newHome(b)
	h.install("sessions", tenThousandSessions)
	for b.Loop() {
		for i := range 15 {
			w := h.launch(launchStored)
			w.WaitFor("Stored session")
			if i == 0 {
				w.typeFast(keyStored)
			}
			w.close()
		}
	}
}

func BenchmarkIdle(b *testing.B) {
	for b.Loop() {
		w := newHome(b).open("--harness", "load")
		w.WaitFor("idle")
		w.idle(idleCPU)
		w.weigh(idleMemory)
		w.typeFast(keyIdle)
		w.close()
	}
}

func BenchmarkIdleAmongLive(b *testing.B) {
	for b.Loop() {
		w := newHome(b).openSession()
		for i := range 19 {
			w.newSession()
			w.turn(fmt.Sprint("hello", i))
		}
		w.idle(idleCPULive)
		w.close()
	}
}

// Both sessions hold 20,000 chunks.
func BenchmarkOneFrame(b *testing.B) {
	for b.Loop() {
		h := newHome(b)
		h.addTemplates()
		w := h.openSession()
		w.turn("flood")
		w.turn("first")
		w.newSession()
		w.turn("flood")
		w.turn("second")
		w.settle()
		for range 15 {
			switchTime.took(w.timed(w.pressing("ctrl+pgup"), showing(lastWord("first"))), w.timed(w.pressing("ctrl+pgdown"), showing(lastWord("second"))))
		}
		for range 15 {
			resizeTime.took(w.resize(120, 36), w.resize(cols, rows))
		}
		for range 30 {
			pickerTime.took(w.timed(w.pressing("ctrl+t"), showing("Review {{file}}")))
			w.Press("esc")
			w.WaitGone("Review {{file}}")
		}
		w.Paste(markdown(0, 100_000)[:100_000] + " " + lastWord("draft") + " ")
		w.Press("ctrl+l")
		w.WaitFor(lastWord("draft"))
		w.typeFast(keyDraft)
		w.close()
	}
}

// resize is done when the footer, which is drawn last, is on the new last row.
func (w window) resize(cols, rows int) time.Duration {
	return w.timed(func() { w.Resize(cols, rows) }, func(screen string) bool {
		lines := strings.Split(screen, "\n")
		return len(lines) == rows && strings.Contains(lines[rows-1], `ctrl+\ menu`)
	})
}
