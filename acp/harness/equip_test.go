package harness

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestPrefaceIsNotWhatTheUserTyped(t *testing.T) {
	const typed = "Fix it.\n\nPlease."
	sent := Prefaced("Rhyme.\n"+prefaceCloses+"\nAlways.", typed)
	s := story{Past: Past{Title: sent[:40]}}
	s.prompt(sent)
	if past := s.told(); past.Opening() != typed || past.Title != "" {
		t.Errorf("the opening is %q, and the title %q", past.Opening(), past.Title)
	}
	var offered string
	Source{ID: "a", Dir: "/project"}.offer(time.Now(), sent, func(p Prompt) { offered = p.Text })
	if offered != typed {
		t.Errorf("the prompt is %q", offered)
	}
}

func TestInstructionsGoAheadWhereTheUserHasTheMeans(t *testing.T) {
	dir := t.TempDir()
	launch := Launch{Dir: dir, Env: []string{"HOME=" + t.TempDir()}}
	if codex.Means(launch, true) == Ahead || claude.Means(launch, true) == Ahead {
		t.Fatal("a plain set-up has no means")
	}
	if err := os.Mkdir(filepath.Join(dir, ".codex"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, ".codex", "config.toml"), []byte(`developer_instructions = "Mine."`), 0o600); err != nil {
		t.Fatal(err)
	}
	custom := claude
	custom.Terminal = []string{"claude", "--append-system-prompt", "Mine."}
	for _, h := range []Harness{codex, custom} {
		if means := h.Means(launch, true); means != Ahead {
			t.Errorf("%s: the instructions are %s", h.ID, means)
		}
	}
}
