package registry

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"battlelab/store/transcript"
)

// token has no three characters in a row that anything else in these registries has.
const token = "Qж7Zω9Xш3Jλ5"

// traces lists the runs of three characters of the token that are in the database or its log.
func traces(t *testing.T, r *Registry) (found []string) {
	file, err := os.ReadFile(r.path())
	must(t, err)
	wal, _ := os.ReadFile(r.path() + "-wal")
	all, runes := string(file)+string(wal), []rune(token)
	for i := range len(runes) - 2 {
		if gram := string(runes[i : i+3]); strings.Contains(all, gram) || strings.Contains(all, strings.ToLower(gram)) {
			found = append(found, gram)
		}
	}
	return found
}

// indexed reports whether the index, as against the text, knows of the token.
func indexed(t *testing.T, r *Registry) (known bool) {
	must(t, r.survey(t.Context(), func(tx *sql.Tx) error {
		found, err := (&search{readers: readers{tx}, tx: tx, terms: parseTerms(token)}).candidates()
		known = len(found) > 0
		return err
	}))
	return known
}

// riddle puts the token everywhere in a session, among enough of another's text to move rows between pages.
func riddle(t *testing.T, r *Registry) {
	s := record("a")
	s.Title = token
	message := Message{Text: token, Images: []transcript.Image{{Name: token}}}
	for seq := range 200 {
		entry := transcript.Entry{Seq: seq, Text: strings.Repeat("filler ", seq*7) + token[:8], Tool: &transcript.Tool{Command: token}}
		must(t, r.Save(s, []Change{{Entry: entry}}))
		stored := len(entry.Text)
		entry.Text += token[8:]
		must(t, r.Save(s, []Change{{entry, stored}}))
		must(t, r.Save(record("b"), []Change{{Entry: transcript.Entry{Seq: seq, Text: fmt.Sprint("kept ", seq)}}}))
	}
	must(t, errors.Join(r.SaveDraft("a", message), r.SaveQueue("a", []Message{message}),
		r.AddSent([]Sent{{Session: "a", Title: token, Message: message}, {Session: "b", Message: Message{Text: "kept"}}})))
	if len(traces(t, r)) == 0 || !indexed(t, r) {
		t.Fatal("the token was never there")
	}
}

func texts(t *testing.T, r *Registry, id string) (all []string) {
	entries, err := r.Transcript(id)
	must(t, err)
	for _, entry := range entries {
		all = append(all, entry.Text)
	}
	return all
}

func TestErasingAndDeletingLeaveNoTrace(t *testing.T) {
	for name, remove := range map[string]func(*Registry) error{
		"erase": func(r *Registry) error { return r.Erase(t.Context(), hiding(token)) },
		"delete": func(r *Registry) error {
			hold, err := r.Hold(Holder{Session: "a"})
			return errors.Join(err, r.Delete(hold), hold.Close())
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			r := open(t, dir)
			riddle(t, r)
			must(t, r.Inspect(t.Context(), hiding(token)))
			if texts(t, r, "a")[0] != token {
				t.Fatal("a look changed the text")
			}
			must(t, remove(open(t, dir)))
			if left := traces(t, r); left != nil || indexed(t, r) {
				t.Fatalf("left in the files: %q; in the index: %v", left, indexed(t, r))
			}
			finds(t, r, Query{Text: "kept 199"}, "b199")
			if sent, err := r.Sent(1); err != nil || sent[0].Text != "kept" {
				t.Fatal(sent, err)
			}
		})
	}
}

func TestAStreamGoesOnAfterAnErasure(t *testing.T) {
	r := open(t, t.TempDir())
	change := said(0, "use "+token+" an")[0]
	must(t, r.Save(record("a"), []Change{change}))
	must(t, r.Erase(t.Context(), hiding(token)))
	change.Stored, change.Text = len(change.Text), "use [secret] and then a good deal more"
	must(t, r.Save(record("a"), []Change{change}))
	if diff := cmp.Diff([]string{change.Text}, texts(t, r, "a")); diff != "" {
		t.Fatal(diff)
	}
}
