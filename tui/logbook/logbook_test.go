package logbook

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/harness"
	"battlelab/acp/session"
	"battlelab/redact"
	"battlelab/store"
	"battlelab/store/config"
	"battlelab/store/registry"
	"battlelab/store/transcript"
	"battlelab/tui/pane/panetest"
)

const token = "hunter2-hunter2"

type scene struct {
	*panetest.Driver
	page *Logbook
	home string
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newScene has a long session of today, and an archived one of long ago that holds a secret.
func newScene(t *testing.T) scene {
	paths, err := store.Under(t.TempDir())
	must(t, err)
	stored := registry.Open(paths.State)
	add := func(id, project, harness, title string, at time.Time, texts ...string) {
		changes := make([]registry.Change, len(texts))
		for seq, text := range texts {
			changes[seq].Entry = transcript.Entry{Seq: seq, Kind: transcript.KindAgent, At: at, Text: text}
		}
		dir := filepath.Join(paths.Home, project)
		must(t, stored.Save(registry.Session{ID: id, Title: title, Active: at, Workspace: registry.Workspace{Dir: dir, Project: dir, Harness: harness}}, changes))
	}
	long := make([]string, 200)
	for i := range long {
		long[i] = fmt.Sprintf("Step %d.", i)
	}
	long[60] = strings.Repeat("A paragraph.\n\n", 40) + "The rounding happens twice."
	add("new", "shop", "claude", "Fix checkout total", time.Now(), long...)
	add("old", "blog", "codex", "Deploy the blog", time.Now().AddDate(-2, 0, 0), "No rounding here. Logged in with "+token+".")
	must(t, stored.SetArchived("old", true))
	must(t, stored.Close())

	catalog, err := harness.NewCatalog(config.Settings{})
	must(t, err)
	sessions := session.NewManager(session.Config{Paths: paths, Catalog: catalog, Redactor: redact.New()})
	t.Cleanup(func() { must(t, sessions.Close()) })
	sessions.Redactor.Add(token)
	d := panetest.New(t)
	page := New(t.Context(), d, Options{Sessions: sessions, Dir: paths.Home})
	d.Pane = page
	d.Run(page.Enter())
	return scene{d, page, paths.Home}
}

func (s scene) filterBy(name string) {
	s.Press("tab")
	s.Type(name)
	s.Press("enter")
}

func TestTypingSearchesAndAHitOpensWhereItIs(t *testing.T) {
	s := newScene(t)
	s.Sees("Fix checkout total", "Deploy the blog", "archived · blog", "2 sessions")
	s.Type("ROUND")
	s.Sees("2 hits", "rounding happens twice", "with [secret].")
	s.Press("enter")
	s.Sees("read only", "The rounding happens twice.")
	s.Lacks("Step 199")
	s.Press("esc", "esc")
	s.Type(" hunter")
	s.Sees("Nothing matches", "esc clears the search")
	s.Press("esc")
	s.Sees("2 sessions")
}

func TestEnterTypedAheadWaitsForTheSearch(t *testing.T) {
	s := newScene(t)
	search := s.page.Update(tea.PasteMsg{Content: "logged"})
	s.Press("enter")
	s.Run(search)
	s.Sees("read only", "Deploy the blog")
}

func TestFiltersNarrowSessionsAndHits(t *testing.T) {
	for _, filter := range []string{"~/blog", "Codex", "Older than 365"} {
		s := newScene(t)
		s.filterBy(filter)
		s.Sees("1 session", "Deploy the blog")
		s.Type("rounding")
		s.Sees("1 hit", "No rounding here")
		s.filterBy("Today")
		s.Lacks("No rounding here")
	}
}

func TestASecondClickReads(t *testing.T) {
	s := newScene(t)
	click := tea.MouseClickMsg{X: 10, Y: listY + 1, Button: tea.MouseLeft}
	s.Send(click)
	s.Lacks("read only")
	s.Send(click)
	s.Sees("read only", "Logged in with [secret].")
}

func TestAnExportIsPrivateMaskedAndReplacesNothingUnasked(t *testing.T) {
	s := newScene(t)
	path := filepath.Join(s.home, "out.json")
	holds := func(want string) {
		t.Helper()
		if content, err := os.ReadFile(path); err != nil || !strings.Contains(string(content), want) {
			t.Fatalf("%v: %s", err, content)
		}
	}
	must(t, os.WriteFile(path, []byte("mine"), 0o644))
	s.Press("down", "ctrl+s", "ctrl+u")
	s.Type("out.json")
	s.Press("enter")
	s.Sees("exists already")
	s.Press("enter")
	holds("mine")
	s.Press("enter", "down", "enter")
	holds(`"text": "No rounding here. Logged in with [secret]."`)
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
		t.Fatal(info, err)
	}
}

func TestDeletingOptingOutAndErasingEachAskFirst(t *testing.T) {
	s := newScene(t)
	s.Press("ctrl+x", "enter")
	s.Sees("2 sessions")
	s.Press("ctrl+x")
	s.Sees("Fix checkout total", "cannot be undone")
	s.Press("down", "enter")
	s.Sees("1 session")

	s.Press("ctrl+l")
	s.Sees("~/blog", "stored already stays")
	s.Press("down", "enter")
	s.Sees("keeps no transcripts")

	s.Run(s.page.OfferErase())
	s.Press("enter", "ctrl+g")
	s.Sees("Erase 1 place")
	s.Press("down", "enter")
	s.Run(s.page.OfferErase())
	s.Sees("1 session")
}
