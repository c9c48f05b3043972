package digest_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"battlelab/acp/assist/digest"
	"battlelab/redact"
	"battlelab/store/transcript"
)

const secret = "plain words of a passphrase"

// talk makes entries from texts such as "user:hello".
func talk(texts ...string) (entries []transcript.Entry) {
	for seq, text := range texts {
		kind, words, _ := strings.Cut(text, ":")
		entries = append(entries, transcript.Entry{Seq: seq, Kind: transcript.Kind(kind), Text: words})
	}
	return entries
}

func TestExcerpt(t *testing.T) {
	redactor := redact.New()
	redactor.Add(secret)
	four := talk("user:one one", "agent:two two", "user:three three", "agent:four four")
	login := talk("user:Connect.\n\nUse PGPASSWORD=hunter2hunter2 psql")
	for name, c := range map[string]struct {
		entries []transcript.Entry
		bounds  digest.Bounds
		want    string
	}{
		"only words":          {talk("user:go", "thought:hm", "agent:a", "tool:out", "agent:b", "notice:n"), digest.Bounds{Tail: 99}, "[{user go} {agent a\n\nb}]"},
		"the last turns":      {four, digest.Bounds{Tail: 99, Turns: 2}, "[{user three three} {agent four four}]"},
		"the oldest go first": {four, digest.Bounds{Tail: 18}, "[{user …three} {agent four four}]"},
		"both ends":           {four, digest.Bounds{Head: 8, Tail: 9}, "[{user one one} {gap …} {agent four four}]"},
		"the ends meet":       {four, digest.Bounds{Head: 99, Tail: 18}, "[{user one one} {agent two two} {user three three} {agent four four}]"},
		"one long turn":       {talk("user:aa bb cc dd ee ff"), digest.Bounds{Head: 5, Tail: 5}, "[{user aa…} {gap …} {user …ff}]"},
		"masked, then cut":    {talk("user:it is " + secret + " now"), digest.Bounds{Tail: 15}, "[{user …[secret] now}]"},
		"masks and controls":  {talk("user:[secret: token] \x1b[31mred"), digest.Bounds{Tail: 99}, "[{user [secret] red}]"},
		"a credential":        {login, digest.Bounds{Tail: 99}, "[{user Connect.\n\n" + digest.LeftOut + "}]"},
		"one to be previewed": {login, digest.Bounds{Tail: 99, Previewed: true}, "[{user " + login[0].Text + "}]"},
		"nothing":             {talk("user: ", "tool:out"), digest.Bounds{Head: 9, Tail: 9}, "[]"},
	} {
		if got := fmt.Sprint(digest.Source{Entries: c.entries, Redactor: redactor}.Excerpt(c.bounds)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestACutKeepsItsBoundAndSplitsNoCharacterOrKey(t *testing.T) {
	const text = "naïve 日本語の文 KEY-0123-KEY and more"
	for most := range len(text) + 1 {
		for _, kept := range []string{digest.Start(text, most), digest.End(text, most)} {
			if len(kept) > most || !utf8.ValidString(kept) || strings.Count(kept, "KEY") == 1 {
				t.Errorf("%d bytes gave %q", most, kept)
			}
		}
	}
}
