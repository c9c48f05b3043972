package digest_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"battlelab/acp/acptest/endpoint"
	"battlelab/acp/assist/digest"
	"battlelab/store/registry"
)

const (
	id        = "abc"
	project   = "/shop"
	goodReply = `{"title": "A name", "lines": ["It went well."], "summary": "Done.", "intervention_required": false}`
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func homeWith(t *testing.T, texts ...string) *endpoint.Home {
	h := endpoint.NewHome(t, "")
	h.Says(goodReply)
	save(t, h, texts...)
	return h
}

func save(t *testing.T, h *endpoint.Home, texts ...string) {
	var changes []registry.Change
	for _, entry := range talk(texts...) {
		changes = append(changes, registry.Change{Entry: entry})
	}
	must(t, h.Sessions.Registry().Save(registry.Session{ID: id, Workspace: registry.Workspace{Dir: project, Project: project, Harness: "claude"}}, changes))
}

func features(t *testing.T, h *endpoint.Home) map[string]func() error {
	note := func(kind digest.Kind) func() error {
		return func() error { _, err := kind.Update(t.Context(), h.Assistant, id, digest.Note{}); return err }
	}
	title := func() error { _, err := digest.Title(t.Context(), h.Assistant, id); return err }
	return map[string]func() error{"title": title, "recap": note(digest.Recap), "review": note(digest.Review)}
}

func TestNoPartOfASecretStoredLaterIsSent(t *testing.T) {
	h := homeWith(t, "user:"+strings.Repeat(secret+" ", 3000), "tool:tool output", "agent:Run mysql -phunter2hunter2\n\nAll done with "+secret)
	h.StoreSecret("phrase", secret)
	for name, ask := range features(t, h) {
		must(t, ask())
		calls := h.Calls()
		if input := calls[len(calls)-1].Input; !strings.Contains(input, "All done with [secret]") || len(input) > 24_000 {
			t.Errorf("%s sent %d bytes, ending %q", name, len(input), digest.End(input, 200))
		}
	}
	for _, unwanted := range []string{"plain", "passphrase", "hunter2", "tool output"} {
		if strings.Contains(h.Received(), unwanted) {
			t.Errorf("%q was sent", unwanted)
		}
	}
}

func TestNothingIsSentWithoutWordsOrWithoutTheSecrets(t *testing.T) {
	empty, damaged := homeWith(t), homeWith(t, "user:hello")
	damaged.StoreSecret("phrase", secret)
	must(t, os.WriteFile(damaged.Sessions.Paths.Variables, []byte("{"), 0o600))
	for name, ask := range features(t, empty) {
		if err := ask(); !errors.Is(err, digest.ErrNothingSaid) {
			t.Errorf("%s of nothing: %v", name, err)
		}
		if features(t, damaged)[name]() == nil {
			t.Errorf("%s went ahead without the secrets", name)
		}
	}
	if sent := empty.Received() + damaged.Received(); sent != "" {
		t.Errorf("sent %q", sent)
	}
}

func TestTitles(t *testing.T) {
	h := homeWith(t, "user:hello")
	for reply, want := range map[string]string{
		`"\"Fix the total.\""`: "Fix the total", `"a b c\nd e f, g h"`: "a b c d e f", `"\u001b[31mRed"`: "Red", `" ** "`: "",
	} {
		h.Says(`{"title": ` + reply + `}`)
		if got, err := digest.Title(t.Context(), h.Assistant, id); got != want || (err != nil) != (want == "") {
			t.Errorf("%s gave %q, %v; want %q", reply, got, err, want)
		}
	}
}

func TestRepliesAreChecked(t *testing.T) {
	for _, c := range []struct {
		kind        digest.Kind
		reply, want string
	}{
		{digest.Recap, "{\"lines\": [\"Ran `go  TEST`.\", \"Ran `rm -rf`.\", \"Said “all fine”.\", \" \"]}", "[Ran `go TEST`.] false "},
		{digest.Recap, `{"lines": ["1", "2", "3", "4", "5", "6", "7", "now"]}`, "[1 2 3 4 5 now] false "},
		{digest.Recap, `{"lines": [""]}`, ""},
		{digest.Review, `{"summary": "Stuck.", "intervention_required": true, "reason": "Log in."}`, "[Stuck.] true Log in."},
		{digest.Review, `{"summary": "Fine.", "intervention_required": false, "reason": "None."}`, "[Fine.] false "},
		{digest.Review, `{"summary": "No finding."}`, ""},
	} {
		h := homeWith(t, "user:run go test", "agent:It passes.")
		h.Says(c.reply)
		note, err := c.kind.Update(t.Context(), h.Assistant, id, digest.Note{})
		got := fmt.Sprintf("%v %v %s", note.Lines, note.NeedsYou, note.Reason)
		if (err != nil) != (c.want == "") || err == nil && got != c.want {
			t.Errorf("%s gave %q, %v; want %q", c.reply, got, err, c.want)
		}
	}
}

func TestOnlyAChangeCostsACallAndAFailureLosesNothing(t *testing.T) {
	for _, kind := range []digest.Kind{digest.Recap, digest.Review} {
		h := homeWith(t, "user:hello", "agent:Hi.")
		for range 2 {
			_, err := kind.Update(t.Context(), h.Assistant, id, digest.Note{})
			must(t, err)
		}
		save(t, h, "user:hello", "agent:Hi.", "user:more")
		h.Says("no JSON")
		_, failure := kind.Update(t.Context(), h.Assistant, id, digest.Note{})
		kept, err := kind.Stored(h.Sessions, id)
		must(t, err)
		now, err := digest.Read(h.Sessions, id)
		must(t, err)
		if len(h.Calls()) != 2 || failure == nil || kept.Lines == nil || !kind.Outdated(kept, digest.Place{}.After(now.Entries), now.Status) {
			t.Errorf("%s: %d calls, %v, and %+v kept", kind, len(h.Calls()), failure, kept)
		}
	}
}

func TestAProjectThatKeepsNoTranscriptsKeepsNoNotes(t *testing.T) {
	h := homeWith(t, "user:hello")
	must(t, h.Sessions.ChangeProject(project, func(p *registry.Project) { p.Unlogged = true }))
	note, err := digest.Recap.Update(t.Context(), h.Assistant, id, digest.Note{})
	must(t, err)
	_, err = digest.Recap.Update(t.Context(), h.Assistant, id, note)
	must(t, err)
	if stored, _ := digest.Recap.Stored(h.Sessions, id); stored.Lines != nil || note.Lines == nil || len(h.Calls()) != 1 {
		t.Errorf("%+v was stored, after %d calls", stored, len(h.Calls()))
	}
}
