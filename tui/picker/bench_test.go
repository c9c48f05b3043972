package picker_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"battlelab/store/library"
	"battlelab/tui/pane"
	"battlelab/tui/pane/panetest"
)

func BenchmarkFullSizeTemplates(b *testing.B) {
	for _, n := range []int{2, library.MaxTemplates / 10, library.MaxTemplates} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			templates := make([]library.Template, n)
			for i := range templates {
				templates[i] = library.Template{ID: fmt.Sprint("t", i), Name: fmt.Sprint("Number ", i), Body: strings.Repeat("Some words", library.MaxText/10)}
			}
			records, err := json.Marshal(templates)
			s := newScene(b)
			s.must(err)
			s.write(s.paths.Templates, fmt.Sprintf(`{"version": 3, "templates": %s}`, records))
			s.open().Sees("Number 0")
			alternate := func(presses ...string) func(int) {
				return func(i int) {
					dialog := s.Dialogs[0]
					pane.Dispatch(s, dialog, panetest.Key(presses[i%2]))
					dialog.View(120, 30)
				}
			}
			panetest.Bench(b, "open", func(int) {
				s.Dialogs = nil
				s.open().Dialogs[0].View(120, 30)
			})
			panetest.Bench(b, "move", alternate("down", "up"))
			panetest.Bench(b, "resize", func(i int) { s.Dialogs[0].View(119-i%2, 30) })
			s.Type("words not ther")
			panetest.Bench(b, "search", alternate("e", "backspace"))
		})
	}
}
