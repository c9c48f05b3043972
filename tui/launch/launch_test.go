package launch_test

import (
	"os"
	"path/filepath"
	"testing"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/harness"
	"battlelab/acp/session"
	"battlelab/redact"
	"battlelab/store"
	"battlelab/store/config"
	"battlelab/tui/launch"
	"battlelab/tui/pane/panetest"
)

// open shows the dialog in a home that has these folders, and claude but not its adapter.
func open(t *testing.T, folders ...string) *panetest.Driver { return openWith(t, "", folders...) }

func openWith(t *testing.T, settings string, folders ...string) *panetest.Driver {
	home := t.TempDir()
	paths, err := store.Under(home)
	check(t, err)
	for _, folder := range append(folders, ".bin") {
		check(t, os.MkdirAll(filepath.Join(home, folder), 0o700))
	}
	check(t, os.WriteFile(filepath.Join(home, ".bin", "claude"), nil, 0o700))
	check(t, store.WriteFile(paths.Settings, []byte(settings)))
	catalog, err := harness.NewCatalog(config.Settings{})
	check(t, err)
	sessions := session.NewManager(session.Config{Paths: paths, Catalog: catalog, Redactor: redact.New(), Env: []string{"PATH=" + home + "/.bin"}})
	d := panetest.New(t)
	d.Run(launch.Open(d, launch.Options{Sessions: sessions, Dir: home, Launched: func(*session.Session) tea.Cmd {
		t.Error("a harness that is not ready was launched")
		return nil
	}}))
	return d
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAMissingAdapterLeadsToItsInstallCommandAndStartsNothing(t *testing.T) {
	d := open(t)
	const install = "npm install -g @agentclientprotocol/claude-agent-acp"
	d.Press("enter")
	d.Sees("Claude Code is installed, but its ACP adapter", install)
	if d.Press("ctrl+o"); d.Copied != install {
		t.Errorf("copied %q", d.Copied)
	}
}

func TestTabCompletesADirectoryAsFarAsItIsCertain(t *testing.T) {
	d := open(t, "src/shop-api", "src/shop-web", "other")
	d.Type("/s")
	d.Press("tab", "tab")
	d.Sees("~/src/shop-", "shop-api · shop-web")
	d.Type("w")
	d.Press("tab")
	d.Sees("~/src/shop-web/")
}

func TestALoadoutShowsWhatItAppliesOrWhyItCannotStart(t *testing.T) {
	d := openWith(t, `
loadout.a = { harness = "nobody" }
loadout.b = { harness = "shell", kits = ["gone"] }
loadout.c = { harness = "shell", env = { STAGE = "its-value" } }
`)
	d.Press("pgup")
	d.Sees(`no harness is named "nobody"`)
	d.Press("enter", "down")
	d.Sees(`no kit is named "gone"`)
	d.Press("enter", "down")
	d.Sees("Variables  STAGE")
	d.Press("ctrl+l")
	d.Sees("Variables: STAGE")
	d.Lacks("its-value")
}

func TestAMistakeInTheSettingsLeavesTheHarnesses(t *testing.T) {
	openWith(t, "[loadout.a]\nharnes = 1\n").Sees("Claude Code", "no loadouts are listed", "2:")
}

func TestTheWorktreeSwitchExplainsBadInputAndStartsNothing(t *testing.T) {
	d := openWith(t, `loadout.a = { harness = "shell" }`)
	d.Press("pgup", "ctrl+s", "tab", "tab")
	d.Type("../outside")
	d.Press("enter")
	d.Sees("Files to copy", "../outside cannot be copied")
	d.Press("ctrl+u")
	d.Type(".env, local/*")
	d.Press("enter")
	d.Sees("a new branch · copies .env, local/*")
	d.Press("enter")
	d.Sees("is not in a git repository")
	d.Press("esc", "ctrl+g")
	d.Lacks("a new branch")
}
