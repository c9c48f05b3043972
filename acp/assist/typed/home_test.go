package typed_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"battlelab/acp/acptest/endpoint"
	"battlelab/acp/acptest/rig"
	"battlelab/acp/assist/typed"
	"battlelab/store/registry"
	"battlelab/store/transcript"
)

func TestMain(m *testing.M) { rig.Main(m) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

type home struct {
	*endpoint.Home
	t   testing.TB
	now time.Time
}

func newHome(t testing.TB, env ...string) home {
	return home{endpoint.NewHome(t, "", env...), t, time.Now().Truncate(time.Millisecond)}
}

func (h home) path(name string) string { return filepath.Join(h.Sessions.Paths.Home, name) }

func (h home) ago(minutes int) time.Time { return h.now.Add(-time.Duration(minutes) * time.Minute) }

func (h home) write(name string, lines ...string) {
	must(h.t, os.MkdirAll(filepath.Dir(h.path(name)), 0o700))
	must(h.t, os.WriteFile(h.path(name), []byte(strings.Join(lines, "\n")+"\n"), 0o600))
}

func quote[T string | time.Time](value T) []byte {
	quoted, _ := json.Marshal(value)
	return quoted
}

// user is a line of Claude's, with more members at its end.
func (h home) user(at time.Time, text string, more ...string) string {
	return fmt.Sprintf(`{"type":"user","message":{"role":"user","content":[{"type":"text","text":%s}]},"timestamp":%s,"cwd":%s}`,
		quote(text), quote(at), strings.Join(append([]string{string(quote(h.path("project")))}, more...), ","))
}

func (h home) claude(id string, lines ...string) {
	h.write(".claude/projects/p/"+id+".jsonl", lines...)
}

func (h home) codex(path, id, header, text string) {
	h.write(".codex/"+path+"/rollout-2027-01-02T13-56-49-"+id+".jsonl",
		fmt.Sprintf(`{"type":"session_meta","payload":{"id":%q,"cwd":"/project"%s}}`, id, header),
		fmt.Sprintf(`{"timestamp":%s,"type":"event_msg","payload":{"type":"user_message","message":%q}}`, quote(h.ago(1)), text))
}

func said(at time.Time, author transcript.Author, text string) transcript.Entry {
	return transcript.Entry{Kind: transcript.KindUser, At: at, Author: author, Text: text}
}

// ours stores a session that has the same id as its conversation, and was last active at a time.
func (h home) ours(harness, id string, active time.Time, entries ...transcript.Entry) {
	var changes []registry.Change
	for seq, entry := range entries {
		entry.Seq = seq
		changes = append(changes, registry.Change{Entry: entry})
	}
	must(h.t, h.Sessions.Registry().Save(registry.Session{
		ID: id, Conversation: id, Created: h.ago(100), Active: active, Details: registry.Details{Prompted: true},
		Workspace: registry.Workspace{Dir: h.path("project"), Project: h.path("project"), Harness: harness},
	}, changes))
}

func (h home) gather() typed.Gathered {
	h.t.Helper()
	all, err := typed.Gather(h.t.Context(), h.Sessions, h.now)
	must(h.t, err)
	return all
}

// counts gives each message as "count/sessions text".
func counts(all typed.Gathered) (lines []string) {
	for _, m := range all.Messages {
		lines = append(lines, fmt.Sprintf("%d/%d %s", m.Count, m.Sessions, m.Text))
	}
	return lines
}
