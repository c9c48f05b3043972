//go:build harness

package harness

import (
	"fmt"
	"strings"
	"testing"

	"battlelab/acp/acptest/model"
	"battlelab/acp/acptest/rig"
)

func TestConsoleTakesSendsWithoutTheFocus(t *testing.T) {
	for _, name := range []string{"gemini", "qwen"} {
		t.Run(name, func(t *testing.T) {
			l := openLive(t, rig.New(t, name, rig.Asking), name, "")
			parked := func(Sight) bool { return screenOf(l.Snapshot()).parked() }
			l.types("half\\\rtyped")
			l.untilShown("typed")
			l.Focus(false)
			l.until("the cursor to leave", parked)
			l.until("an idle draft", func(s Sight) bool { return s.State == ConsoleIdle && s.HalfTyped })
			l.send(Paste{Text: "too soon"}, ErrHalfTyped)

			// On a full screen the cursor is parked elsewhere.
			var long strings.Builder
			for n := range 40 {
				fmt.Fprint(&long, "Line ", n*n, ".\n\n")
			}
			l.rig.Model.On("first", model.Step{Text: long.String()})
			for _, text := range []string{"first\nof two", "second of two"} {
				l.turn(Paste{Text: text, Discard: true})
				l.arrived(text)
				l.until("the cursor to leave again", parked)
			}

			l.send(Paste{Text: habits[name].menu, Command: true}, nil)
			l.untilIn(ConsoleBlocked)
			l.send(Paste{Text: "into the menu"}, ErrNotIdle)
		})
	}
}
