//go:build harness

package main

import (
	"regexp"
	"strings"
	"testing"

	"battlelab/acp/acptest/mock"
	"battlelab/acp/acptest/model"
	"battlelab/acp/acptest/rig"
)

func TestHarnessResumesAfterAKill(t *testing.T) {
	eachHarness(t, rig.Asking, func(t *testing.T, l lab) {
		turn := func(w window, question, answer string) {
			l.model.On(question, model.Step{Text: answer})
			w.send(question)
			w.WaitFor(answer, "idle")
		}
		w := l.open("--harness", l.harness)
		turn(w, "Name a fruit", "A quince.")
		turn(w, "Name a bird", "A wren.")
		w.WaitFor("2 turns")
		cost := regexp.MustCompile(`Last turn .*(\$[\d.]+)`).FindStringSubmatch(w.Screen())
		w.Type("Name a river")
		l.waitStored("Name a river", 0)
		w.kill()

		w = l.open()
		w.WaitFor("A quince.", "A wren.", "detached", "› Name a river")
		mock.Eventually(t, "only the new workbench runs", func() bool { return len(l.processes()) == 1 })
		w.menu("R")
		w.WaitFor("idle")
		w.Press("ctrl+u")
		turn(w, "Name a river", "The Tagus.")

		screen := w.WaitFor("3 turns", "1 since reopening")
		for _, once := range []string{"› Name a fruit", "A quince.", "› Name a bird", "A wren.", "› Name a river"} {
			want(t, "the times that "+once+" shows", strings.Count(screen, once), 1)
		}
		if cost != nil { // the harness's running total includes the earlier turns, and ours must not
			wantIn(t, "the Overview", screen, "Cost     "+cost[1])
		}
		wantIn(t, "what the model got", string(l.model.WaitFor(t, "Name a river").Body), "Name a fruit", "A quince.", "Name a bird", "A wren.")
		w.quit()
		l.wantNoProcess()
	})
}
