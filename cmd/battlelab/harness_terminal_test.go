//go:build harness

package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"battlelab/acp/acptest/model"
	"battlelab/acp/acptest/rig"
)

// The steps share one conversation, which goes from ACP to the harness's own UI and back.
func TestHarnessOnBothRoutes(t *testing.T) {
	eachHarness(t, rig.Asking, func(t *testing.T, l lab) {
		l.model.On("Name a fruit", model.Step{Text: "A quince."})
		w := l.withLogin().open("--harness", l.harness)
		w.send("Name a fruit")
		w.WaitFor("A quince.", "1 turn", "○ idle")

		w.menu("S")
		w.WaitFor("Route      terminal", "A quince.", "○ idle", "j composer")
		l.pasteSecrets(w)
		w.menu("j")
		l.pasteLongMessage(w)
		l.sendDuringADialog(w)

		w.menu("S")
		w.Resize(160, 70)
		w.WaitFor("› Name a fruit", "A quince.", maskedByHarness, "The file is there.", "› Name a bird", "A wren.", "shift+tab mode", "○ idle")
		l.model.On("Name a river", model.Step{Text: "The Tagus."})
		w.send("Name a river")
		w.WaitFor("The Tagus.", "6 turns", "○ idle")
		wantIn(t, "what the model got", string(l.model.WaitFor(t, "Name a river").Body), "A quince.", "I used", "That was long.", "A wren.")
		w.quit()
		l.wantNoProcess()
		wantNotIn(t, "all that was drawn", w.Raw(), storedSecret, typedSecret)
		l.wantSecretsNotStored("A wren.")
	})
}

const maskedByHarness = "I used [secret] and [secret] for it."

func (l lab) pasteSecrets(w window) {
	l.model.On("Log in with", model.Step{Text: "I used " + storedSecret + " and " + typedSecret + " for it."})
	w.menu("t")
	w.fillTemplate("Login", typedSecret, maskedLogin)
	l.wantOnce("Log in with " + storedSecret + " and " + typedSecret + ".\nThen say so.")
	w.WaitFor("I used [secret]", "2 turns", "○ idle")
}

func (l lab) pasteLongMessage(w window) {
	var long strings.Builder
	for line := 0; long.Len() < 100_000; line++ {
		fmt.Fprintf(&long, "Line %d of a very long message, in plain words.\n", line)
	}
	long.WriteString("That is all of it.")
	l.model.On("That is all of it.", model.Step{Text: "That was long."})
	w.Paste(long.String())
	w.Press("enter")
	l.wantOnce(long.String())
	w.WaitFor("3 turns", "○ idle")
}

func (l lab) sendDuringADialog(w window) {
	l.model.On("Make a file", model.Step{Calls: model.Shell("touch made.txt")}, model.Step{Text: "The file is there."})
	l.model.On("Name a bird", model.Step{Text: "A wren."})
	w.send("Make a file")
	w.WaitFor("needs you")
	w.send("Name a bird")
	w.WaitFor("queued Name a bird", "a dialog is open")
	want(l.t, "the file exists before the answer", l.hasFile("made.txt"), false)

	w.menu("j")
	// A dialog may ignore keys until none has come for a second.
	again := time.Tick(3 * time.Second)
	for tries := 0; tries < 10 && strings.Contains(w.Screen(), "needs you"); tries++ {
		w.Press("enter")
		<-again
	}
	w.WaitFor("A wren.", "5 turns", "○ idle")
	l.wantOnce("Name a bird")
	want(l.t, "the file exists", l.hasFile("made.txt"), true)
}

func (l lab) wantOnce(message string) {
	l.t.Helper()
	want(l.t, "the times that the model got the message", l.model.WaitFor(l.t, message).Count(message), 1)
}
