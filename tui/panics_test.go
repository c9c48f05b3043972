package tui

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/acptest/mock"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/pane/panetest"
)

const madeUpSecret = "made-up-4Hq8Zr2TnV6x"

func explode() { panic("broke on " + madeUpSecret) }

// faulty is a dialog, or a page, that panics in one place.
type faulty struct {
	host pane.Host
	in   string
}

func (f *faulty) at(place string) {
	if f.in == place {
		explode()
	}
}

func (f *faulty) Title() string            { return "Faulty" }
func (f *faulty) Size() (int, int)         { return 20, 2 }
func (f *faulty) Enter() tea.Cmd           { return nil }
func (f *faulty) Bindings() []keys.Binding { f.at("Bindings"); return nil }
func (f *faulty) View(int, int) pane.Frame { f.at("View"); return pane.Frame{} }

func (f *faulty) Update(tea.Msg) tea.Cmd {
	f.at("Update")
	return tea.Batch(
		func() tea.Msg { f.at("a command"); return nil },
		pane.Attempt(f.host, func() error { f.at("work"); return nil }, func() { f.at("the end of work") }),
	)
}

func (l loop) reportsPanic() {
	l.t.Helper()
	l.shows("broke on [secret]; the details are in")
	var log []byte
	mock.Eventually(l.t, "the stack is logged", func() bool {
		log, _ = os.ReadFile(filepath.Join(l.sessions.Paths.State, "logs", "panics.log"))
		return strings.Contains(string(log), "tui.explode")
	})
	if strings.Contains(string(log), madeUpSecret) {
		l.t.Errorf("the log holds the secret:\n%s", log)
	}
}

func TestAPanicInAPaneClosesItAndEndsNothingElse(t *testing.T) {
	for place, closes := range map[string]bool{"Update": true, "View": true, "Bindings": true, "a command": false, "work": false, "the end of work": false} {
		for _, kind := range []string{"dialog", "page"} {
			t.Run(kind+"/"+place, func(t *testing.T) {
				l := newLoop(t)
				broken := &faulty{l.model, place}
				if kind == "dialog" {
					l.Open(broken)
				} else {
					l.page = broken
				}
				l.step(panetest.Key("x"))
				l.reportsPanic()
				if closed := l.front() == pane.Pane(l.desk); closed != closes {
					t.Errorf("closed = %v, want %v", closed, closes)
				}
				l.stillWorks(l.first())
			})
		}
	}
}

func TestATabThatPanickedReopensWithItsConversationAndDraft(t *testing.T) {
	l := newLoop(t)
	s := l.first()
	l.stillWorks(s)
	l.step(tea.PasteMsg{Content: "half a thought"})
	l.confine(l.desk, explode)
	l.reportsPanic()
	if screen := l.View().Content; strings.Contains(screen, "half a thought") || !s.Status().State.Live() {
		t.Fatalf("the tab is still open, or its session has ended:\n%s", screen)
	}
	l.run(l.desk.Open(s.ID()))
	l.shows("still here")
	l.shows("half a thought")
}

func TestAFeedGoesOnAfterAPanic(t *testing.T) {
	l, batches := newLoop(t), make(chan string, 3)
	batches <- "next"
	batches <- "apply"
	next := func(ctx context.Context) (string, error) {
		select {
		case batch := <-batches:
			(&faulty{in: batch}).at("next")
			return batch, nil
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
	l.run(pane.Follow(t.Context(), l.model, 0, next, func(batch string) tea.Cmd {
		(&faulty{in: batch}).at("apply")
		l.label = batch
		return nil
	}))
	l.reportsPanic()
	batches <- "the third batch"
	l.shows("the third batch")
}
