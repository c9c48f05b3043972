package learning_test

import (
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"battlelab/acp/acptest/endpoint"
	"battlelab/acp/assist"
	"battlelab/acp/crew/learning"
	"battlelab/acp/session"
	"battlelab/store"
	"battlelab/store/lessons"
	"battlelab/store/registry"
	"battlelab/store/transcript"
)

const (
	project = "/shop"
	secret  = "plain words make a passphrase"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type home struct {
	*endpoint.Home
	*learning.Learner
	t       *testing.T
	entries map[string]int
}

func newHome(t *testing.T, settings string) *home {
	h := &home{Home: endpoint.NewHome(t, settings), t: t, entries: map[string]int{}}
	h.Learner = learning.New(h.Assistant)
	h.kit("go", true)
	h.Says(`{"add": ["Run make check."]}`)
	return h
}

func (h *home) kit(name string, learns bool) {
	must(h.t, store.WriteFile(filepath.Join(h.Sessions.Paths.Kits, name, "kit.toml"), fmt.Appendf(nil, "self_learning = %v\n", learns)))
}

func ran(id string) registry.Session {
	return registry.Session{ID: id, Workspace: registry.Workspace{Dir: project, Project: project, Harness: "claude"}, Details: registry.Details{Learns: []string{"go"}}}
}

func by(author transcript.Author, text string) transcript.Entry {
	return transcript.Entry{Kind: transcript.KindUser, Author: author, Text: text}
}

func user(text string) transcript.Entry { return by(transcript.ByUser, text) }

func (h *home) say(record registry.Session, entries ...transcript.Entry) {
	var changes []registry.Change
	for _, entry := range entries {
		entry.Seq = h.entries[record.ID]
		h.entries[record.ID]++
		changes = append(changes, registry.Change{Entry: entry})
	}
	record.Saves = h.entries[record.ID]
	must(h.t, h.Sessions.Registry().Save(record, changes))
}

// runs checks a run's outcome, and the calls made so far.
func (h *home) runs(want string, calls int) {
	h.t.Helper()
	outcome, err := h.Run(h.t.Context(), project)
	if err != nil || outcome.String() != want || len(h.Calls()) != calls {
		h.t.Fatalf("got %q, %v after %d calls; want %q after %d", outcome, err, len(h.Calls()), want, calls)
	}
}

func (h *home) archive(id string) (learning.Outcome, error) {
	must(h.t, h.Sessions.Archive(h.t.Context(), id))
	return h.AfterArchive(h.t.Context(), id)
}

func (h *home) due() int {
	standing, err := h.Standing()
	must(h.t, err)
	return len(standing.Due)
}

const nothingNew = "nothing is new since the last pass"

func TestWhatAPassIsShown(t *testing.T) {
	h := newHome(t, `folder_exclusions = ["/private"]`)
	worktree, excluded, other, plain, fork := ran("w"), ran("x"), ran("o"), ran("p"), ran("f")
	worktree.Dir, excluded.Dir, other.Dir, other.Project, plain.Learns, fork.Created = "/trees/1", "/private/1", "/blog", "/blog", nil, time.Now()
	h.say(ran("a"), user("wanted 1 "+secret), by(transcript.ByTemplate, "wanted 2"),
		transcript.Entry{Kind: transcript.KindAgent, Text: "wanted 3\n\nmysql -phunter2hunter2"},
		transcript.Entry{Kind: transcript.KindTool, Tool: &transcript.Tool{Command: "barred"}, Text: "barred"},
		transcript.Entry{Kind: transcript.KindThought, Text: "barred"},
		by(transcript.BySupervisor, "barred"), by(transcript.ByAgent, "barred"), by(transcript.ByHandoff, "barred"))
	h.say(worktree, user("wanted 4"))
	h.say(fork, transcript.Entry{Kind: transcript.KindUser, Text: "barred", At: time.Now().Add(-time.Hour)}, user("wanted 5"))
	for _, record := range []registry.Session{excluded, other, plain} {
		h.say(record, user("barred"))
	}
	h.StoreSecret("phrase", secret)
	h.Says(`{"add": ["Log in with ` + secret + `.", "Run make check."]}`)
	h.runs("go #1: 1 added, 1 refused", 1)
	if input := h.Calls()[0].Input; strings.Count(input, "wanted ") != 5 || strings.Count(input, `"role":"user"`) != 4 {
		t.Errorf("sent %s", input)
	}
	for _, unwanted := range []string{"barred", "passphrase", "hunter2"} {
		if strings.Contains(h.Received(), unwanted) {
			t.Errorf("%q was sent", unwanted)
		}
	}
}

func TestOnlyWhatIsNewIsReadAndAFailureLosesNothing(t *testing.T) {
	h := newHome(t, "")
	h.runs(nothingNew, 0)
	h.say(ran("a"), user("the first"))
	h.runs("go #1: 1 added", 1)
	h.runs(nothingNew, 1)
	h.say(ran("a"), transcript.Entry{Kind: transcript.KindNotice, Text: "Resumed."}, by(transcript.BySupervisor, "Go on."))
	h.runs(nothingNew, 1)

	must(t, h.Revert("go", project, 1))
	h.say(ran("a"), user("the second"))
	h.Says("I would rather not.")
	if _, err := h.archive("a"); err == nil || h.due() != 0 {
		t.Fatalf("a bad reply gave %v, with %d passes due", err, h.due())
	}
	h.Says(`{"add": [], "replace": [], "remove": []}`)
	h.runs("go #2: no change", 3)
	if input := h.Calls()[2].Input; !strings.Contains(input, "the second") || strings.Contains(input, "the first") ||
		!strings.Contains(input, `"rejected_by_the_user":["Run make check."]`) {
		t.Errorf("sent %s", input)
	}
}

func TestMoreThanARunCanTakeIsAllReadOnce(t *testing.T) {
	h := newHome(t, "")
	words := 0
	text := func(n int) transcript.Entry {
		var b strings.Builder
		for range n {
			fmt.Fprintf(&b, "é<%d> ", words)
			words++
		}
		return user(b.String())
	}
	h.say(ran("a"), text(3), text(30_000), text(4000), text(4000))
	h.say(ran("b"), text(12_000), text(1))
	outcome, err := h.Run(t.Context(), project)
	if err != nil || !outcome.More || len(h.Calls()) != 8 {
		t.Fatalf("got %v, %v after %d calls", outcome, err, len(h.Calls()))
	}
	if outcome, err = h.Run(t.Context(), project); err != nil || outcome.More {
		t.Fatalf("got %v, %v", outcome, err)
	}
	seen := map[string]int{}
	for _, call := range h.Calls() {
		input := strings.NewReplacer(`\u003c`, "<", `\u003e`, ">").Replace(call.Input)
		if len(input) > 50_000 {
			t.Errorf("a call had %d bytes", len(input))
		}
		for _, part := range strings.Split(input, "<")[1:] {
			number, _, _ := strings.Cut(part, ">")
			seen[number]++
		}
	}
	for i := range words {
		if n := seen[fmt.Sprint(i)]; n != 1 {
			t.Fatalf("word %d was read %d times", i, n)
		}
	}
	h.runs(nothingNew, len(h.Calls()))
}

func TestTwoWindowsRunAPassOnce(t *testing.T) {
	h := newHome(t, "")
	h.say(ran("a"), user("hello"))
	must(t, h.Sessions.Archive(t.Context(), "a"))
	var windows sync.WaitGroup
	for i := range 4 {
		sessions := session.NewManager(h.Sessions.Config)
		t.Cleanup(func() { sessions.Close() })
		windows.Go(func() {
			learner, err := learning.New(assist.New(sessions)), error(nil)
			if i%2 == 0 {
				_, err = learner.AfterArchive(t.Context(), "a")
			} else {
				_, err = learner.Run(t.Context(), project)
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	windows.Wait()
	h.runs(nothingNew, 1)
}

func TestAQuitLeavesThePassDue(t *testing.T) {
	h := newHome(t, "")
	h.say(ran("a"), user("hello"))
	h.Handle(func(_ http.ResponseWriter, r *http.Request, _ endpoint.Call) {
		h.Close()
		<-r.Context().Done()
	})
	if _, err := h.archive("a"); err == nil || h.due() != 1 {
		t.Fatalf("got %v, with %d passes due", err, h.due())
	}
	h.Says(`{"add": ["Run make check."]}`)
	if outcome, err := learning.New(h.Assistant).AfterArchive(t.Context(), "a"); err != nil || !outcome.New() || h.due() != 0 {
		t.Fatalf("got %v, %v", outcome, err)
	}
}

func TestWhereNothingMayBeReadArchivingSucceedsAndTheMaterialWaits(t *testing.T) {
	for want, block := range map[error]func(h *home, blocked bool){
		learning.ErrNoKit: func(h *home, blocked bool) { h.kit("go", !blocked) },
		assist.ErrNotSetUp: func(h *home, blocked bool) {
			h.Configure(map[bool]string{false: h.Settings()}[blocked])
		},
		learning.ErrExcluded: func(h *home, blocked bool) {
			h.Configure(map[bool]string{true: "project_roots = [\"/src\"]\n"}[blocked] + h.Settings())
		},
		learning.ErrUnlogged: func(h *home, blocked bool) {
			must(t, h.Sessions.ChangeProject(project, func(p *registry.Project) { p.Unlogged = blocked }))
		},
	} {
		h := newHome(t, "")
		h.say(ran("a"), user("hello"))
		block(h, true)
		if outcome, err := h.archive("a"); err != nil || outcome.Passes != nil || h.due() != 0 {
			t.Errorf("%v: archiving gave %v, %v", want, outcome, err)
		}
		if _, err := h.Run(t.Context(), project); !errors.Is(err, want) || h.Received() != "" {
			t.Errorf("got %v; want %v", err, want)
		}
		block(h, false)
		h.runs("go #1: 1 added", 1)
	}
}

func TestASecretStoredLaterIsNeitherShownNorSent(t *testing.T) {
	h := newHome(t, "")
	h.say(ran("a"), user("hello"))
	h.Says(`{"add": ["Say ` + secret + `."]}`)
	h.runs("go #1: 1 added", 1)
	h.StoreSecret("phrase", secret)
	book, err := h.Book("go", project)
	if got := lessons.Markdown(book.Lessons()); err != nil || got != "- Say [secret].\n" {
		t.Errorf("got %q, %v", got, err)
	}
	h.say(ran("a"), user("again"))
	h.runs("go #2: 1 refused", 2)
	if strings.Contains(h.Received(), "passphrase") {
		t.Error("the secret was sent")
	}
}
