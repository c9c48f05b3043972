package adopt_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/harness"
	"battlelab/acp/session"
	"battlelab/redact"
	"battlelab/store"
	"battlelab/store/config"
	"battlelab/tui/adopt"
	"battlelab/tui/pane/panetest"
)

type scene struct {
	*panetest.Driver
	folder   string
	imported []string
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// open shows the dialog in a project where Claude Code has a conversation for each prompt.
func open(t *testing.T, prompts ...string) *scene {
	paths, err := store.Under(t.TempDir())
	must(t, err)
	dir, err := session.Directory(paths.Home)
	must(t, err)
	s := &scene{Driver: panetest.New(t), folder: filepath.Join(dir, ".claude", "projects", strings.ReplaceAll(dir, "/", "-"))}
	must(t, os.MkdirAll(s.folder, 0o700))
	for i, prompt := range prompts {
		record := fmt.Sprintf(`{"type":"user","cwd":%q,"message":{"content":%q}}`+"\n", dir, prompt)
		must(t, os.WriteFile(filepath.Join(s.folder, fmt.Sprint(i, ".jsonl")), []byte(record), 0o600))
	}
	catalog, err := harness.NewCatalog(config.Settings{})
	must(t, err)
	sessions := session.NewManager(session.Config{Paths: paths, Catalog: catalog, Redactor: redact.New(), Env: []string{"HOME=" + dir}})
	t.Cleanup(func() { must(t, sessions.Close()) })
	s.Run(adopt.Open(s, adopt.Options{Sessions: sessions, Dir: dir, Imported: func(all []*session.Session) tea.Cmd {
		for _, one := range all {
			s.imported = append(s.imported, one.Status().Title)
		}
		slices.Sort(s.imported)
		return nil
	}}))
	return s
}

func TestWhatIsImported(t *testing.T) {
	for name, c := range map[string]struct {
		search string
		keys   []string
		want   string
	}{
		"the selected one":    {"docs", nil, "Write docs"},
		"those marked":        {"fix", []string{"tab", "tab", "x"}, "Fix login, Fix totals"},
		"all that are listed": {"claude", []string{"ctrl+a"}, "Fix login, Fix totals, Write docs"},
		"nothing":             {"codex", nil, ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, "Fix totals", "Fix login", "Write docs")
			s.Sees("[ ] CC Fix totals", "0 of 3 marked")
			s.Type(c.search)
			s.Press(append(c.keys, "enter")...)
			if got := strings.Join(s.imported, ", "); got != c.want {
				t.Errorf("imported %q, want %q", got, c.want)
			}
		})
	}
}

func TestOneThatFailsStaysInTheDialog(t *testing.T) {
	s := open(t, "Fix totals", "Fix login")
	must(t, os.Remove(filepath.Join(s.folder, "0.jsonl")))
	s.Press("ctrl+a", "enter")
	s.Sees("[✓] CC Fix totals", "cannot be read")
	s.Lacks("Fix login")
}

func TestAProjectWithNoneSaysSo(t *testing.T) {
	open(t).Sees("no conversation from outside battlelab", "esc")
}
