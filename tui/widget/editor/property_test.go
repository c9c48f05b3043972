package editor

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	tea "charm.land/bubbletea/v2"
)

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

func TestAnyEditsDrawRightAndUndoFully(t *testing.T) {
	var names []string
	for _, command := range commands {
		names = append(names, command.Keys()[0])
	}
	pieces := []string{"a", "word ", " ", "\n", "\t", "あ", family, "\u200d", "\u0301", "\ufe0f", "🇯", "\x1b", "\xff", "longerthanarow"}
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		e, d := open(t, Options{SingleLine: seed%5 == 0, Masked: seed%7 == 0}, "start")
		for step := range 80 {
			if step%20 == 0 {
				d.Width, d.Height = 1+random.IntN(24), 1+random.IntN(6)
			}
			switch random.IntN(10) {
			case 0:
				_ = e.InsertFolded(pick(random, pieces...) + pick(random, pieces...))
			case 1:
				d.Send(tea.MouseClickMsg{X: random.IntN(24), Y: random.IntN(6), Button: tea.MouseLeft})
			case 2, 3, 4, 5:
				d.Send(tea.KeyPressMsg{Text: pick(random, pieces...)})
			default:
				d.Press(pick(random, names...))
			}
			if fault := faultIn(e, d.Screen(), d.Width, d.Height); fault != "" {
				t.Fatalf("seed %d, step %d: %s in %q", seed, step, fault, e.text)
			}
		}
		for len(e.undos) > 0 {
			e.undo()
		}
		if e.text != "start" || e.Folded() {
			t.Fatalf("seed %d: undoing everything left %q", seed, e.text)
		}
	}
}

func faultIn(e *Editor, screen string, width, height int) string {
	frame := e.View(width, height)
	fresh := e.document
	fresh.rows = []int{0}
	fresh.hasRow(len(e.rows) - 1)
	switch {
	case !slices.Equal(fresh.rows, e.rows):
		return "stale rows"
	case fresh.floor(e.cursor) != e.cursor:
		return "the cursor is inside a glyph"
	case frame.Cursor.X >= width || frame.Cursor.Y >= len(frame.Lines):
		return "the cursor is out of sight"
	case len(frame.Lines) != e.Height(width, height):
		return "Height disagrees with View"
	case strings.ContainsFunc(strings.Join(frame.Lines, ""), func(r rune) bool { return unicode.IsControl(r) && r != '\x1b' }),
		e.masked && !e.Folded() && strings.Trim(screen, "•\n") != "":
		return "raw text is on screen"
	}
	return ""
}
