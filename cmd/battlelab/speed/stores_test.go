//go:build linux

package speed

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"battlelab/store/registry"
	"battlelab/store/registry/prose"
	"battlelab/store/transcript"
)

// install gives the home a copy of a registry, which is generated only if none of that name is kept.
func (h *home) install(name string, fill func(*home, *registry.Registry)) {
	kept := filepath.Join(*stores, name)
	if _, err := os.Stat(kept); err != nil {
		must(h.b, os.MkdirAll(*stores, 0o700))
		partial, err := os.MkdirTemp(*stores, "partial")
		must(h.b, err)
		r := registry.Open(partial)
		fill(h, r)
		must(h.b, r.Close())
		must(h.b, os.Rename(partial, kept))
	}
	must(h.b, os.CopyFS(h.paths.State, os.DirFS(kept)))
}

// record is the nth stored session, of 50 projects. Each is an hour later than the one before.
func record(n int, title string) registry.Session {
	dir, at := fmt.Sprint("/src/project", n%50), time.Date(2025, 1, 1, n, 0, 0, 0, time.UTC)
	return registry.Session{
		ID: fmt.Sprintf("stored%06d", n), Conversation: fmt.Sprint("conversation", n), Title: title, Created: at, Active: at,
		Workspace: registry.Workspace{Dir: dir, Project: dir, Harness: "load"},
		Details:   registry.Details{Model: "large", Effort: "medium", Mode: "default", Prompted: true, Saves: 12},
	}
}

func tenThousandSessions(h *home, r *registry.Registry) {
	for n := range 10_000 {
		must(h.b, r.Save(record(n, fmt.Sprint("Stored session ", n)), nil))
	}
}

// longConversation has an entry for each event, which is the worst case: in recorded turns, about ten merge into one.
func longConversation(h *home, r *registry.Registry) {
	s, writer := record(0, "A long conversation"), prose.New()
	changes := make([]registry.Change, 50_000)
	for i := range changes {
		entry := transcript.Entry{Seq: i, Kind: transcript.KindAgent, At: s.Created, Text: writer.Message()}
		if i%2 == 0 {
			entry.Kind, entry.Tool = transcript.KindTool, &transcript.Tool{
				ID: fmt.Sprint("call_", i), Title: "Run the tests", Kind: "execute", Status: transcript.Completed, Command: "go test ./...",
			}
		}
		changes[i].Entry = entry
	}
	changes[len(changes)-1].Text = lastWord("long")
	must(h.b, r.Save(s, changes))
}

func millionMessages(h *home, r *registry.Registry) {
	writer, changes := prose.New(), make([]registry.Change, 500)
	for n := range 2000 {
		s := record(n, fmt.Sprint("Stored session ", n))
		for i := range changes {
			changes[i].Entry = transcript.Entry{Seq: i, Kind: transcript.KindAgent, At: s.Created.Add(time.Duration(i) * time.Second), Text: writer.Message()}
		}
		must(h.b, r.Save(s, changes))
	}
}
