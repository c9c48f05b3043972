package demo

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOnlyWorktreesInTheDemosHomeAreWritten(t *testing.T) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	must(err)
	home := filepath.Join(top, "home")
	must(os.MkdirAll(filepath.Join(home, "shop", ".git"), 0o700))
	for _, worktree := range []string{"home/tree", "outside"} {
		must(os.MkdirAll(filepath.Join(top, worktree), 0o700))
		must(os.WriteFile(filepath.Join(top, worktree, ".git"), nil, 0o600))
	}
	must(os.Symlink("../outside", filepath.Join(home, "link")))
	for _, c := range []struct {
		home, dir string
		written   bool
	}{{home, "home/tree", true}, {"", "home/tree", false}, {home, "home/shop", false}, {home, "outside", false}, {home, "home/link", false}} {
		dir := (&turn{session: &session{dir: filepath.Join(top, c.dir), agent: &agent{home: c.home}}}).workshop()
		if (dir != nil) != c.written {
			t.Errorf("%+v: opened = %v", c, dir != nil)
		}
		if dir != nil {
			must(dir.Close())
		}
	}
}
