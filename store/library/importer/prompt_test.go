package importer

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"battlelab/store/library"
)

func TestPlaceholders(t *testing.T) {
	const claude, codex, same = "/p/.claude/commands/a.md", "/p/.codex/prompts/a.md", ""
	for _, tc := range []struct{ name, path, matter, body, want string }{
		{"all arguments", "", "", "Fix #$ARGUMENTS, then `gh view $ARGUMENTS`", "Fix #{{arguments}}, then `gh view {{arguments}}`"},
		{"positions", "", "", "Move $1 to $2. Open `$1`.", "Move {{arg1}} to {{arg2}}. Open `{{arg1}}`."},
		{"hinted", "", "argument-hint: [pr-number] [priority]", "PR $1 at $2", "PR {{pr_number}} at {{priority}}"},
		{"hinted from zero", claude, "argument-hint: <from> <to>", "$0 to $ARGUMENTS[1], $1", "{{from}} to {{to}}, {{to}}"},
		{"hint with a gap", "", "argument-hint: [a] [b]", "Only $2", "Only {{b}}"},
		{"hint of alternatives", "", "argument-hint: add [id] | list", "Do $1", "Do {{arg1}}"},
		{"hint that is a slot", "", "argument-hint: [repo]", "$1 in {{repo}}", "{{arg1}} in {{repo}}"},
		{"declared names", "", "arguments: [issue, branch]", "$issue on $1, $other", "{{issue}} on {{branch}}, $other"},
		{"command's code", claude, "", "```sh\ngh view $1 | awk '{print $2}' >$OUT\n```", "```sh\ngh view {{arg1}} | awk '{print $2}' >$OUT\n```"},
		{"command's price", claude, "", "Sell $1 for $5", "Sell {{arg1}} for $5"},
		{"named", codex, "", "Fix $TICKET_ID in $HOME, $$FILE\n```\nX=1; echo $X\n```", "Fix {{ticket_id}} in $HOME, $$FILE\n```\nX=1; echo $X\n```"},
		{"named by hint", "", `argument-hint: [FILES=<paths>] [PR_TITLE="<title>"]`, "`git add $FILES` as $PR_TITLE", "`git add {{files}}` as {{pr_title}}"},
		{"script", "", "", "Run:\n```sh\nmv \"$1\" $HOME\n```\n\n    cat $2\n\nor `cut $1`", same},
		{"script beside an argument", "", "", "Test $1\n~~~\nls $1\n~~~", "Test {{arg1}}\n~~~\nls $1\n~~~"},
		{"bare script", "", "", "#!/bin/sh\nname=$1\necho $2", same},
		{"prices", "", "", "Is $5, $10, $1.50, $1,000, $1k, $0 or $1/month fair? It costs only $1.", same},
		{"escapes", claude, "", `\$1 and $$1 and $ARGUMENTS_LIST and $API_KEY`, same},
		{"rule", "", "", "---\n\nNo front matter here.\n\n---\nNone.", same},
	} {
		t.Run(tc.name, func(t *testing.T) {
			text := tc.body
			if tc.matter != "" {
				text = "---\n" + tc.matter + "\n---\n" + text
			}
			if tc.want == same {
				tc.want = tc.body
			}
			got, err := ParsePrompt(text, tc.path, Auto)
			if err != nil || got.Body != tc.want {
				t.Errorf("got %q, %v\nwant %q", got.Body, err, tc.want)
			}
			if plain, _ := ParsePrompt(text, tc.path, Plain); plain.Body != tc.body {
				t.Errorf("as plain text it is %q", plain.Body)
			}
		})
	}
}

func TestFrontMatterAsPeopleWriteIt(t *testing.T) {
	for matter, want := range map[string]library.Template{
		"description: Fix #12: now\nallowed-tools: *\nargument-hint: [a] [b]": {Description: "Fix #12: now"},
		"# note\rname: 'It''s'\rdescription: >-\n  two\n  lines\ntags: a, B":  {Name: "It's", Description: "two lines", Tags: []string{"a", "b"}},
		"Title: \"Go\" fast\ntags:\n- Code Review\n- go":                      {Name: `"Go" fast`, Tags: []string{"code-review", "go"}},
		"description: " + strings.Repeat("é", 301):                            {Description: strings.Repeat("é", 299) + "…"},
	} {
		got, err := ParsePrompt("---\n"+matter+"\n--- \n\nBody\n", "", Auto)
		want.Body = "Body"
		if diff := cmp.Diff(want, got.Template); err != nil || diff != "" {
			t.Errorf("%q: %v\n%s", matter, err, diff)
		}
	}
	if _, err := ParsePrompt("---\nname: x\nBody", "", Auto); err == nil {
		t.Error("front matter that never closes was accepted")
	}
}

func TestDraftReadsBackExactly(t *testing.T) {
	words := rapid.SampledFrom([]string{"---", "\n", " ", "\t", "a", ": ", "#", "'", `"`, "é", "😀", "null", "1", "- ", "\u2028", `\`})
	text := rapid.Custom(func(t *rapid.T) string { return strings.Join(rapid.SliceOf(words).Draw(t, "words"), "") })
	line := rapid.Map(text, func(s string) string { return strings.TrimSpace(strings.ReplaceAll(s, "\n", "")) })
	rapid.Check(t, func(t *rapid.T) {
		want := library.Template{
			Name: line.Draw(t, "name"), Description: line.Draw(t, "description"), Body: text.Draw(t, "body"), Tags: []string{"1", "no"},
			Fields: []library.Field{{Name: "y", Label: line.Draw(t, "label"), Default: text.Draw(t, "default"), Kind: library.KindText}},
			Stamps: library.Stamps{UpdatedAt: 1760000000.1234567},
		}
		draft, err := FormatDraft(want)
		if err != nil {
			t.Fatal(err)
		}
		got, err := ParseDraft(library.Template{}, draft)
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); err != nil || diff != "" {
			t.Fatalf("%v\n%s\n%s", err, diff, draft)
		}
	})
}
