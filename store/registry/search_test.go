package registry

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"battlelab/store/transcript"
)

func hiding(values ...string) Masks {
	mask := func(text string) string {
		for _, value := range values {
			text = strings.ReplaceAll(text, value, "[secret]")
		}
		return text
	}
	return Masks{Text: mask, Title: mask}
}

// said makes messages a second apart, from a given second on.
func said(second int, texts ...string) (changes []Change) {
	for seq, text := range texts {
		changes = append(changes, Change{Entry: transcript.Entry{Seq: seq, Kind: transcript.KindAgent, At: time.Unix(int64(second+seq), 0), Text: text}})
	}
	return changes
}

func finds(t *testing.T, r *Registry, query Query, want ...string) []Hit {
	t.Helper()
	if query.Limit == 0 {
		query.Limit = 1000
	}
	hits, err := r.Search(t.Context(), query, hiding("hunter2-hunter2"))
	must(t, err)
	var got []string
	for _, hit := range hits {
		got = append(got, fmt.Sprint(hit.Session.ID, hit.Seq))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("%+v: -want +got:\n%s", query, diff)
	}
	return hits
}

func TestAnyTextIsAQuery(t *testing.T) {
	r := open(t, t.TempDir())
	changes := said(0, "Call parseHTTPHeader twice", `a="b c" AND NOT (x* OR 100%)`, "修复结账的总额", "İstanbul ÉCOLE Привет", "twice call", "")
	changes[5].Tool = &transcript.Tool{ID: "unseen", Command: "go vet", Diffs: []transcript.Diff{{Path: "cart.go", New: "roundOnce()"}}}
	must(t, r.Save(record("s"), changes))
	for text, want := range map[string][]string{
		"httphead": {"s0"}, "call twice": {"s4", "s0"}, `"twice call"`: {"s4"}, `"call twice"`: nil, "call 总": nil,
		`a="b c"`: {"s1"}, `"`: {"s1"}, "NOT (": {"s1"}, "x*": {"s1"}, "%": {"s1"}, "_": nil, "';--": nil, `""`: nil,
		"账": {"s2"}, "结账": {"s2"}, "账结": nil, "école": {"s3"}, "ПР": {"s3"}, "istanbul": {"s3"},
		"vet roundonce": {"s5"}, "unseen": nil, "agent": nil, "": nil, " \n": nil, "\x00\xff": nil,
		strings.Repeat("call twice ", 40): {"s4", "s0"}, strings.Repeat("x", 100_000): nil,
	} {
		finds(t, r, Query{Text: text}, want...)
	}
	if got := finds(t, r, Query{Text: "école"}, "s3")[0].Snippet; got != (Snippet{"İstanbul ", "ÉCOLE", " Привет"}) {
		t.Fatalf("the snippet is %q", got)
	}
}

func TestHitsAreTheLatestWithinTheFilter(t *testing.T) {
	r := open(t, t.TempDir())
	blog := Session{ID: "b", Workspace: Workspace{Dir: "/blog", Harness: "codex", Project: "/blog"}}
	titled := record("t")
	titled.Title, titled.Active = "A word in a title", time.Unix(5, 0)
	must(t, r.Save(record("a"), said(10, "word", "no", "word", "no", "word")))
	must(t, r.Save(blog, said(11, "word", "no", "word")))
	must(t, r.Save(titled, nil))
	finds(t, r, Query{Text: "word"}, "a4", "b2", "a2", "b0", "a0", "t-1")
	finds(t, r, Query{Text: "word", Limit: 2}, "a4", "b2")
	finds(t, r, Query{Text: "word", Filter: Filter{Project: "/blog"}}, "b2", "b0")
	finds(t, r, Query{Text: "word", Filter: Filter{Harness: "claude"}}, "a4", "a2", "a0", "t-1")
	finds(t, r, Query{Text: "word", Filter: Filter{Since: time.Unix(11, 0), Until: time.Unix(13, 0)}}, "a2", "b0")
}

func TestASearchCannotTellWhatAMaskHides(t *testing.T) {
	r := open(t, t.TempDir())
	s := record("s")
	s.Title = "Use hunter2-hunter2"
	must(t, r.Save(s, said(0, "hunter2-hunter2"+strings.Repeat(".", 30)+"token=hunter2-hunter2")))
	for _, probe := range []string{"hunter2-hunter2", "token=h", "2-h", "token hunt"} {
		finds(t, r, Query{Text: probe})
	}
	hit := finds(t, r, Query{Text: "token"}, "s0")[0]
	if got, want := hit.Session.Title+"|"+hit.Snippet.String(), "Use [secret]|[secret]"+strings.Repeat(".", 30)+"token=[secret]"; got != want {
		t.Fatalf("got %q", got)
	}
}

func TestHoweverTextArrivesTheIndexMissesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	letters := []rune("abcdefghijklmnopqrstuvwxyzÉЖ修复结账_.     ")
	r := open(t, t.TempDir())
	var entries []transcript.Entry
	for range 300 {
		seq := max(len(entries)-random.IntN(4), 0)
		if seq == len(entries) {
			entries = append(entries, transcript.Entry{Seq: seq, At: time.Unix(int64(seq), 0)})
		}
		if random.IntN(10) == 0 {
			entries[seq].Text = ""
		}
		stored := len(entries[seq].Text)
		more := make([]rune, 1<<random.IntN(14))
		for i := range more {
			more[i] = letters[random.IntN(len(letters))]
		}
		entries[seq].Text += string(more)
		must(t, r.Save(record("s"), []Change{{entries[seq], stored}}))
	}
	lower := make([]string, len(entries))
	for seq, entry := range entries {
		lower[seq] = strings.ToLower(entry.Text)
	}
	for range 150 {
		source := []rune(entries[random.IntN(len(entries))].Text)
		var parts, want []string
		for range 1 + random.IntN(2) {
			from := random.IntN(len(source))
			parts = append(parts, string(source[from:min(from+1<<random.IntN(8), len(source))]))
		}
		query := strings.Join(parts, " ")
		words := strings.Fields(strings.ToLower(query))
		for seq, text := range slices.Backward(lower) {
			if len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) }) {
				want = append(want, fmt.Sprint("s", seq))
			}
		}
		finds(t, r, Query{Text: query}, want...)
	}
}

func TestAWordIsFoundAcrossTwoSavesAndTwoBlocks(t *testing.T) {
	r := open(t, t.TempDir())
	change := said(0, "")[0]
	for n := range 12 {
		change.Stored = len(change.Text)
		change.Text += fmt.Sprintf("dle%d ", n)
		for i := range 600 {
			change.Text += fmt.Sprintf("%x ", uint32(n*600+i)*2654435761)
		}
		change.Text += "strad"
		must(t, r.Save(record("s"), []Change{change}))
	}
	for n := 1; n < 12; n++ {
		finds(t, r, Query{Text: fmt.Sprintf("straddle%d dle0", n)}, "s0")
	}
}

func TestASnippetShowsTheRarestWord(t *testing.T) {
	text := strings.Repeat("order 1001 checked\n", 50) + "order 1012 checked"
	if got := parseTerms("order 1012").snippet(text); got.Match != "1012" {
		t.Fatalf("the snippet is %q", got)
	}
}
