package export

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"battlelab/acp/harness"
	"battlelab/acp/session"
	"battlelab/store/registry"
	"battlelab/store/transcript"
)

func written(t *testing.T, format Format) string {
	at := time.Date(2026, 1, 31, 9, 30, 0, 0, time.Local)
	status := session.Status{
		Session: registry.Session{ID: "abc", Title: "Fix", Created: at, Workspace: registry.Workspace{Dir: "/shop", Harness: "codex"}},
		Harness: &harness.Harness{Name: "Codex"},
	}
	var out strings.Builder
	if err := format(&out, status, []transcript.Entry{
		{Seq: 0, Kind: transcript.KindUser, At: at, Text: "Why?"},
		{Seq: 1, Kind: transcript.KindThought, Text: "One\ntwo"},
		{Seq: 2, Kind: transcript.KindTool, Text: "```\n", Tool: &transcript.Tool{Title: "Read", Status: transcript.Completed, Command: "cat x"}},
		{Seq: 3, Kind: transcript.KindPlan, Steps: []transcript.Step{{Text: "Look", Status: transcript.Completed}, {Text: "Mend"}}},
		{Seq: 4, Kind: transcript.KindTurnEnd, End: &transcript.TurnEnd{Reason: transcript.StopCutOff}},
	}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestMarkdownKeepsOutputInsideItsFence(t *testing.T) {
	want := []string{
		"# Fix", "Codex in /shop, 2026-01-31 09:30. Session abc.", "## You, 2026-01-31 09:30", "Why?", "## Codex",
		"> **Thinking**\n> \n> One\n> two", "**Tool:** Read (completed)", "```sh\ncat x\n```", "````\n```\n````",
		"- [x] Look\n- [ ] Mend", "> **The turn ended: cut off**\n",
	}
	if diff := cmp.Diff(want, strings.Split(written(t, Markdown), "\n\n")); diff != "" {
		t.Fatal(diff)
	}
}

func TestJSONHasEachEntrysPlaceAndText(t *testing.T) {
	var got struct {
		ID, Title, Harness string
		Entries            []struct {
			Seq        int
			Kind, Text string
			Tool       struct{ Command string }
		}
	}
	if err := json.Unmarshal([]byte(written(t, JSON)), &got); err != nil {
		t.Fatal(err)
	}
	if tool := got.Entries[2]; got.ID+got.Title+got.Harness != "abcFixcodex" || tool.Seq != 2 || tool.Kind+tool.Text+tool.Tool.Command != "tool```\ncat x" {
		t.Fatalf("%+v", got)
	}
}
