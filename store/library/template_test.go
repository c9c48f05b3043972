package library

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// withTemplate loads a good record, then one with extra keys, which replace its own.
func withTemplate(t *testing.T, extra string) *Snapshot {
	t.Helper()
	const record = `"name": "Name", "body": "Body", "created_at": 1, "updated_at": 1`
	l := install(t)
	extra = strings.ReplaceAll(extra, "UPLOADS", l.paths.Uploads)
	write(t, l.paths.Templates, fmt.Sprintf(`{"version": 3, "templates": [{"id": "good", %[1]s}, {"id": "other", %[1]s, %s}]}`, record, extra))
	return load(t, l)
}

func TestAnInvalidTemplateCostsOnlyItself(t *testing.T) {
	for _, tc := range []struct{ extra, says string }{
		{`"id": "good"`, "the id good is repeated"},
		{`"id": "Upper"`, "the id must be"},
		{`"name": " "`, "the name is blank"},
		{`"name": "a\nb"`, "more than one line"},
		{`"name": "` + strings.Repeat("é", 121) + `"`, "121 characters"},
		{`"name": 7`, `"name" has the wrong form`},
		{`"body": null`, "the body is blank"},
		{`"body": "a\u001b[2J"`, "U+001B"},
		{`"body": "a\u0085"`, "U+0085"},
		{`"body": "a\ud800"`, "not valid Unicode"},
		{`"tags": ["a", "a"]`, "tag 2: it is repeated"},
		{`"tags": ["a b"]`, "tag 1: it must be"},
		{`"tags": ["1", "2", "3", "4", "5", "6", "7", "8", "9"]`, "limit of 8"},
		{`"fields": [{"name": "a"}, {"name": "a"}]`, "field 2: the name is repeated"},
		{`"fields": [{"name": "1a"}]`, "field 1: the name must be"},
		{`"fields": [{"name": "a", "Label": "x"}]`, `unknown key "fields/0/Label"`},
		{`"fields": [{"name": "a", "required": 1}]`, "wrong form"},
		{`"fields": [{"name": "a", "source": "env"}]`, "the source must be"},
		{`"fields": [{"name": "a", "kind": "secret_file"}]`, "the kind must be"},
		{`"fields": [{"name": "a", "source": "library", "default": "x"}]`, "cannot have a default"},
		{`"fields": [{"name": "a", "kind": "secret", "default": "x"}]`, "cannot have a default"},
		{`"images": [{"path": "/home/other/.agent-sessions/uploads/20250101-000000-a.png"}]`, "uploads folder"},
		{`"images": [{"path": "UPLOADS/../uploads/20250101-000000-a.png"}]`, "uploads folder"},
		{`"images": [{"path": "UPLOADS/20250101-000000-a.txt"}]`, "uploads folder"},
		{`"images": [{"path": "UPLOADS/20250101-000000-a.png", "size": 1}]`, "unknown key"},
		{`"created_at": null`, "wrong form"},
		{`"updated_at": -1`, "wrong form"},
		{`"last_used_at": 1e300`, "wrong form"},
		{`"used_count": 3.0`, "wrong form"},
		{`"used_count": -1`, "negative"},
		{`"id": "third"}, {"id": "x", "name": "x", "body": "x"`, "created_at is missing"},
	} {
		t.Run(tc.says, func(t *testing.T) {
			s := withTemplate(t, tc.extra)
			wantNotice(t, s, Damaged, tc.says)
			if got := listIDs(s.Templates); strings.TrimSuffix(got, ", third") != "good" {
				t.Errorf("templates = %s", got)
			}
		})
	}
}

func TestWhatATemplateMayLeaveOut(t *testing.T) {
	s := withTemplate(t, `"name": " Padded ", "body": " a\r\nb\rc\t", "description": null, "tags": null, "colour": {"any": 1},
		"fields": [{"name": "a"}], "images": [{"path": "UPLOADS/20250101-000000-2-a.PNG"}]`)
	got, err := s.Find("Padded")
	must(t, err)
	if got.Body != " a\nb\nc\t" || got.Images[0].Name != "20250101-000000-2-a.PNG" || len(s.Notices) > 0 {
		t.Errorf("got %+v with notices %v", got, s.Notices)
	}
	if diff := cmp.Diff([]Field{{Name: "a", Label: "a", Source: FromTemplate, Kind: KindText}}, got.Fields); diff != "" {
		t.Error(diff)
	}
}

func TestDisplayOrder(t *testing.T) {
	for extra, want := range map[string]string{
		`"name": "a"`:                          "other, good",
		`"name": "O"`:                          "good, other",
		`"name": "O", "updated_at": 2`:         "other, good",
		`"updated_at": 0, "last_used_at": 0.5`: "other, good",
	} {
		if got := listIDs(withTemplate(t, extra).Templates); got != want {
			t.Errorf("with %s the order is %s, want %s", extra, got, want)
		}
	}
}
