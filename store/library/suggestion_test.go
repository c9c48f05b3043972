package library

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

func TestSuggestionsAreWrittenAsTheWebAppWritesThem(t *testing.T) {
	theirs := install(t, "suggestions-v1")
	file, err := theirs.Suggestions()
	must(t, err)
	for i := range file.Suggestions {
		file.Suggestions[i].ID = ""
		must(t, file.Suggestions[i].Normalise())
	}
	ours := install(t)
	ours.now = func() time.Time { return time.UnixMilli(1760100000500) }
	must(t, ours.DismissSuggestion(file.Suggestions[1].ID))
	must(t, ours.SaveAnalysis(file.Analysis))
	if diff := cmp.Diff(read(t, theirs.paths.Suggestions), read(t, ours.paths.Suggestions)); diff != "" {
		t.Fatal(diff)
	}
}

func TestSuggestionsKeepUnknownKeysAndTheLastDismissals(t *testing.T) {
	l := install(t)
	old := make([]string, maxDismissed)
	for i := range old {
		old[i] = fmt.Sprintf(`"id%d"`, i)
	}
	write(t, l.paths.Suggestions, `{"version": 1, "later": {"z": 2.0, "a": "é<😀"}, "suggestions": [{"id": "x", "rank": 1}, 7], "dismissed": [`+strings.Join(old, ",")+`]}`)
	must(t, l.DismissSuggestion("x"))
	if got := read(t, l.paths.Suggestions); !strings.Contains(got, `"rank": 1`) || strings.Contains(got, `"id0"`) || !strings.Contains(got, `"id1"`) {
		t.Fatal(got)
	}
	must(t, l.SaveAnalysis(Analysis{Suggestions: []Suggestion{{Kind: SuggestedTemplate}}}))
	for _, part := range []string{"\"later\": {\n    \"a\": \"\\u00e9<\\ud83d\\ude00\",\n    \"z\": 2.0\n  }", `"fields": []`, `"x"`} {
		if got := read(t, l.paths.Suggestions); !strings.Contains(got, part) {
			t.Fatalf("no %s in %s", part, got)
		}
	}
}

func TestAnUnusableSuggestionsFileIsLeftAlone(t *testing.T) {
	for _, content := range []string{`{`, `[]`, `null`, `{}`, `{"version": 2}`, `{"version": 1.0}`, `{"version": 1, "dismissed": 3}`} {
		l := install(t)
		write(t, l.paths.Suggestions, content)
		if l.SaveAnalysis(Analysis{}) == nil || l.DismissSuggestion("x") == nil || read(t, l.paths.Suggestions) != content {
			t.Errorf("%s was written to", content)
		}
	}
}
