//go:build linux

package speed

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func BenchmarkStream(b *testing.B) {
	for b.Loop() {
		for range 3 {
			w := newHome(b).openSession()
			w.compose("drip")
			w.settle()
			before := w.cpuTime()
			w.Press("enter")
			time.Sleep(500 * time.Millisecond)
			w.typeKeys(keyStreaming, 50, 80*time.Millisecond)
			w.WaitFor(lastWord("drip"))
			streamCPU.add((w.cpuTime() - before).Seconds(), "with the typing")
			w.close()
		}
	}
}

func (h *home) flood(l *line) window {
	w := h.openSession()
	w.compose("flood")
	w.settle()
	l.took(w.timed(w.pressing("enter"), showing(lastWord("flood"))))
	w.settle()
	return w
}

func BenchmarkFlood(b *testing.B) {
	for b.Loop() {
		for i := range 3 {
			w := newHome(b).flood(floodTime)
			w.weigh(floodMemory)
			if i == 0 {
				w.typeFast(keyFlooded)
			}
			w.close()

			h := newHome(b)
			h.addSecrets()
			h.flood(floodMasked).close()
			if !strings.Contains(h.call("logbook", "search", lastWord("flood")), "Finished") {
				b.Fatal("the reply's last word was not stored")
			}
		}
	}
}

func BenchmarkFiftyStreams(b *testing.B) {
	const sessions = 50
	for b.Loop() {
		h := newHome(b)
		w := h.openSession()
		for i := range sessions {
			if i > 0 {
				w.newSession()
			}
			w.compose("crowd")
			w.Press("enter")
			w.WaitFor("Message load")
		}
		w.settle()
		start, before := time.Now(), w.cpuTime()
		close(h.agent.gate)
		time.Sleep(500 * time.Millisecond)
		w.typeKeys(keyCrowd, 100, 80*time.Millisecond)
		took := time.Since(start).Seconds()
		keyCrowd.remark = fmt.Sprintf("; %.0f chunks a second on %.2f cores", float64(h.agent.dripped.Load())/took, (w.cpuTime()-before).Seconds()/took)
		w.WaitFor(lastWord("crowd"))
		w.weigh(crowdMemory)
		w.close()
	}
}
