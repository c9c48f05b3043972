package suggested_test

import (
	"testing"

	"battlelab/acp/acptest/endpoint"
	"battlelab/store"
	"battlelab/store/library"
	"battlelab/tui/pane/panetest"
	"battlelab/tui/suggested"
	"battlelab/tui/variables"
)

type scene struct {
	*panetest.Driver
	home    *endpoint.Home
	t       *testing.T
	library *library.Library
}

const threeSuggestions = `{"version": 1, "generated_at": 1760100000.5, "stats": {"days": 30, "distinct": 29, "messages": 41, "sessions": 6, "withheld": 2},
	"suggestions": [
	{"kind": "template", "name": "Rebase and test", "body": "Rebase {{branch}} onto main.", "fields": [{"name": "branch"}], "reason": "Typed often", "count": 7},
	{"kind": "variable", "name": "docs_url", "value": "https://docs.example.test"},
	{"kind": "variable", "name": "registry_token", "value": "from-the-file"}]}`

// newScene is the tab, in the room that an 80x24 screen leaves it.
func newScene(t *testing.T, file string) *scene {
	home := endpoint.NewHome(t, "")
	s := &scene{Driver: panetest.New(t), home: home, t: t, library: library.Open(home.Sessions.Paths)}
	if file != "" {
		if err := store.WriteFile(home.Sessions.Paths.Suggestions, []byte(file)); err != nil {
			t.Fatal(err)
		}
	}
	tab := suggested.New(s, suggested.Options{Assistant: home.Assistant, Options: variables.Options{Library: s.library, Show: home.Sessions.Redactor.Text}})
	s.Pane, s.Width, s.Height = tab, 78, 20
	s.Run(tab.Enter())
	return s
}

func (s *scene) holds(templates, variables int) *library.Snapshot {
	s.t.Helper()
	snapshot, err := s.library.Load()
	if err != nil || len(snapshot.Templates) != templates || len(snapshot.Variables) != variables {
		s.t.Fatal(snapshot, err)
	}
	return snapshot
}

func TestEachSuggestionIsADraftUntilItIsSaved(t *testing.T) {
	s := newScene(t, threeSuggestions)
	s.Sees("Rebase {{branch}} onto main.", "1 field · 7 messages", "2 left out", "pattern match")
	s.Press("enter")
	s.Sees("Rebase and test", "Instructions")
	s.Press("esc")
	s.holds(0, 0)
	s.Press("enter", "ctrl+s")
	s.Lacks("Rebase")

	s.Press("enter")
	s.Sees("docs_url", "https://docs.example.test", "Label")
	s.Press("esc")
	s.Sees("registry_token")
	s.Press("enter", "ctrl+s")
	s.Sees("without a value")
	s.Lacks("docs_url", "from-the-file")

	s.Press("enter")
	s.Type("typed-by-the-user")
	s.Lacks("typed-by-the-user")
	s.Press("ctrl+s")
	s.Sees("Nothing to suggest")
	if saved := s.holds(1, 2).Globals(); saved[0].Value != "https://docs.example.test" || saved[1].Secret == nil {
		t.Fatal(saved)
	}
}

func TestDismissAsksFirst(t *testing.T) {
	s := newScene(t, threeSuggestions)
	s.Press("d", "enter")
	s.Sees("Rebase and test")
	s.Press("d", "down", "enter", "r")
	s.Lacks("Rebase and test")
	s.Sees("docs_url")
}

func TestWriteRefusesACredentialAndOpensTheDraft(t *testing.T) {
	s := newScene(t, "")
	s.Sees("No suggestions yet", "a analyses your messages")
	s.home.Says(`{"name": "Review", "body": "Review {{pr}} with care"}`)
	s.Press("w")
	s.Type("PGPASSWORD=hunter2hunter2")
	s.Press("enter")
	s.Sees("nothing was sent", "secret field")
	s.Press("ctrl+u")
	s.Type("reviews")
	s.Press("enter")
	s.Sees("Review {{pr}} with care")
	s.Press("esc")
	s.Sees("Keep editing")
	if s.holds(0, 0); len(s.home.Calls()) != 1 {
		t.Fatal(s.home.Calls())
	}
}

func TestADamagedFileIsExplainedAndEverySizeFits(t *testing.T) {
	newScene(t, "{").Sees("damaged", "r reads again")
	for _, file := range []string{"", threeSuggestions} {
		s := newScene(t, file)
		for _, size := range [][2]int{{20, 3}, {38, 8}, {58, 7}, {158, 41}} {
			s.Width, s.Height = size[0], size[1]
			s.Screen()
		}
	}
}
