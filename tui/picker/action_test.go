package picker_test

import (
	"testing"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/library"
	"battlelab/tui/picker"
)

func TestACallersOwnAction(t *testing.T) {
	for _, c := range []struct {
		name, noSecrets, want string
		kind                  library.Kind
	}{
		{"text", "A brief is stored", "Use 12345678", library.KindText},
		{"a secret that is allowed", "", "Use [secret: code]", library.KindSecret},
		{"a secret that is refused", "A brief is stored", "", library.KindSecret},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newScene(t).only("Use {{code}}", library.Field{Name: "code", Label: "Code", Source: library.FromTemplate, Kind: c.kind, Required: true})
			var got string
			s.options = picker.Options{Library: s.options.Library, Show: s.options.Show, Now: s.options.Now, Only: &picker.Action{
				Label: "Add to the brief", NoSecrets: c.noSecrets, Do: func(m library.Message) tea.Cmd { got = m.Text; return nil },
			}}
			s.open().pick("")
			if c.want == "" {
				s.Lacks("Add to the brief")
				if s.Notice != c.noSecrets {
					t.Errorf("notice = %q", s.Notice)
				}
				return
			}
			s.Press("ctrl+o", "enter")
			s.says("Add to the brief", "Code needs a value")
			s.Type("12345678")
			s.Press("enter")
			if got != c.want || len(s.Dialogs) > 0 {
				t.Errorf("got %q, with %d dialogs open", got, len(s.Dialogs))
			}
		})
	}
}
