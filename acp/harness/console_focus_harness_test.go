//go:build harness

package harness

import (
	"testing"

	"battlelab/acp/acptest/rig"
)

func TestConsoleTakesSendsWithoutTheFocus(t *testing.T) {
	for _, name := range []string{"gemini", "qwen"} {
		t.Run(name, func(t *testing.T) {
			l := openLive(t, rig.New(t, name, rig.Asking), name, "")
			parked := func(Sight) bool { return l.Snapshot().Cursor.X == 0 }
			l.types("half\\\rtyped")
			l.untilShown("typed")
			l.Focus(false)
			l.until("the cursor to leave", parked)
			l.until("an idle draft", func(s Sight) bool { return s.State == ConsoleIdle && s.HalfTyped })
			l.send(Paste{Text: "too soon"}, ErrHalfTyped)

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
