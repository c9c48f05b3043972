package library

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"battlelab/store"
)

// failer is a test, or one run of a property.
type failer interface {
	Helper()
	Fatal(...any)
	Fatalf(string, ...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
}

func read(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

// edit replaces the first occurrence of a text in a file.
func edit(t testing.TB, path, old, replacement string) {
	t.Helper()
	content := read(t, path)
	if !strings.Contains(content, old) {
		t.Fatalf("%s does not hold %q", path, old)
	}
	write(t, path, strings.Replace(content, old, replacement, 1))
}

// install makes a library in a temporary home from the named fixtures.
func install(t testing.TB, fixtures ...string) *Library {
	t.Helper()
	paths, err := store.Under(t.TempDir())
	must(t, err)
	for _, fixture := range fixtures {
		must(t, os.CopyFS(filepath.Dir(paths.Templates), os.DirFS(filepath.Join("testdata", fixture))))
		if fixture == "templates-v3" {
			edit(t, paths.Templates, "/home/example", paths.Home)
		}
	}
	return Open(paths)
}

func load(t failer, l *Library) *Snapshot {
	t.Helper()
	s, err := l.Load()
	must(t, err)
	return s
}

// wantError fails unless err holds the text, or is nil where the text is empty.
func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if (err == nil) != (text == "") || err != nil && !strings.Contains(err.Error(), text) {
		t.Fatalf("error = %v, want %q", err, text)
	}
}

func wantNotice(t *testing.T, s *Snapshot, fault Fault, text string) {
	t.Helper()
	if len(s.Notices) != 1 || s.Notices[0].Fault != fault {
		t.Fatalf("notices = %v, want one with fault %d", s.Notices, fault)
	}
	wantError(t, s.Notices[0], text)
}

func TestEveryFixtureOpens(t *testing.T) {
	for fixture, want := range map[string]struct {
		templates string
		variables int
	}{
		"templates-v1":             {templates: "review-a-change, stand-up"},
		"templates-v2":             {templates: "review-a-change, smoke-test, stand-up"},
		"templates-v3":             {templates: "deploy-preview, review-a-change, smoke-test, stand-up"},
		"variables-v1":             {variables: 2},
		"variables-v2":             {variables: 3},
		"variables-v3":             {variables: 7},
		"variables-v4":             {variables: 13},
		"variables-v4-secret-file": {variables: 1},
	} {
		s := load(t, install(t, fixture))
		if len(s.Notices) > 0 || listIDs(s.Templates) != want.templates || len(s.Variables) != want.variables {
			t.Errorf("%s: templates %q, %d variables, notices %v", fixture, listIDs(s.Templates), len(s.Variables), s.Notices)
		}
	}
}

func TestAByteOrderMarkAndCRLFChangeNothing(t *testing.T) {
	l := install(t, "templates-v3")
	want := load(t, l).Templates
	write(t, l.paths.Templates, byteOrderMark+strings.ReplaceAll(read(t, l.paths.Templates), "\n", "\r\n"))
	wantEqual(t, load(t, l).Templates, want)
}

func TestReadingCreatesNothing(t *testing.T) {
	l := install(t)
	s := load(t, l)
	secrets, err := l.Secrets()
	must(t, err)
	entries, err := os.ReadDir(l.paths.Home)
	must(t, err)
	if len(s.Templates)+len(s.Notices)+len(secrets)+len(entries) > 0 {
		t.Errorf("an empty home gave %+v, %v and the files %v", s, secrets, entries)
	}
}

func TestTopLevelFaults(t *testing.T) {
	for _, tc := range []struct {
		content string
		fault   Fault
		says    string
	}{
		{"", Damaged, "invalid JSON on line 1"},
		{"{\n\"version\": 1,\n}", Damaged, "invalid JSON on line"},
		{`[]`, Damaged, "wrong form"},
		{`null`, Damaged, "no valid version"},
		{`{"templates": [], "variables": []}`, Damaged, "no valid version"},
		{`{"version": 3.0}`, Damaged, "no valid version"},
		{`{"version": "3"}`, Damaged, "no valid version"},
		{`{"version": 0}`, Damaged, "no valid version"},
		{`{"Version": 1}`, Damaged, "no valid version"},
		{`{"version": 1, "templates": null, "variables": {}}`, Damaged, "no list of"},
		{`{"version": 5, "templates": 1}`, Newer, "update battlelab"},
		{`{"version": 99999999999999999999}`, Newer, "update battlelab"},
	} {
		t.Run(tc.content, func(t *testing.T) {
			l := install(t)
			write(t, l.paths.Templates, tc.content)
			wantNotice(t, load(t, l), tc.fault, tc.says)

			l = install(t)
			write(t, l.paths.Variables, tc.content)
			wantNotice(t, load(t, l), tc.fault, tc.says)
			_, err := l.Secrets()
			wantError(t, err, tc.says)
		})
	}
}

func TestUnreadableFiles(t *testing.T) {
	l := install(t, "templates-v2")
	must(t, syscall.Mkfifo(l.paths.Variables, 0o600))
	wantNotice(t, load(t, l), Unreadable, "not a regular file")

	l = install(t)
	must(t, os.MkdirAll(l.paths.Templates, fs.ModePerm))
	_, err := l.Load()
	wantError(t, err, "cannot read ~/.config/agent-sessions/templates.json")
}

func TestSearch(t *testing.T) {
	s := load(t, install(t, "templates-v3"))
	for query, want := range map[string]string{
		"":             "deploy-preview, review-a-change, smoke-test, stand-up",
		"SMOKE":        "smoke-test",
		"CAFÉ":         "deploy-preview",
		"git":          "review-a-change",
		"blocks you":   "stand-up",
		"staging_host": "deploy-preview, smoke-test",
		"Pull request": "",
	} {
		if got := listIDs(s.Search(query)); got != want {
			t.Errorf("Search(%q) = %q, want %q", query, got, want)
		}
	}
}

func TestFind(t *testing.T) {
	l := install(t, "templates-v3")
	edit(t, l.paths.Templates, `"Smoke test"`, `"STAND-UP"`)
	s := load(t, l)
	for _, tc := range []struct{ query, id, err string }{
		{query: "stand-up", id: "stand-up"},
		{query: "STAND-UP", id: "smoke-test"},
		{query: "review A change", id: "review-a-change"},
		{query: "Stand-Up", err: "give one of their ids: smoke-test, stand-up"},
		{query: "review", err: `no template has the id or name "review"; try one of: deploy-preview`},
	} {
		found, err := s.Find(tc.query)
		wantError(t, err, tc.err)
		if found.ID != tc.id {
			t.Errorf("Find(%q) = %q, want %q", tc.query, found.ID, tc.id)
		}
	}

	edit(t, l.paths.Templates, `"version": 3`, `"version": 4`)
	_, err := load(t, l).Find("stand-up")
	wantError(t, err, "from a newer program")
}
