package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"battlelab/acp/acptest/mock"
)

// withShop makes the project a repository with one commit and an ignored .env, and returns a way to run git in it.
func (u *user) withShop() (git func(args ...string) string) {
	program, err := exec.LookPath("git")
	must(u.t, err)
	must(u.t, os.Symlink(program, filepath.Join(u.folder("bin"), "git")))
	u.env = append(u.env, "GIT_CONFIG_NOSYSTEM=1", "SHELL=/bin/sh")
	git = func(args ...string) string {
		u.t.Helper()
		cmd := exec.CommandContext(u.t.Context(), program, append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...)
		cmd.Dir, cmd.Env = u.project, u.env
		out, err := cmd.CombinedOutput()
		if err != nil {
			u.t.Fatalf("git %q: %v\n%s", args, err, out)
		}
		return strings.TrimSpace(string(out))
	}
	u.write(filepath.Join(u.project, ".gitignore"), ".env\n")
	u.write(filepath.Join(u.project, ".env"), "KEY=1\n")
	git("init", "-q", "-b", "main")
	git("add", ".")
	git("commit", "-qm", "first")
	return git
}

func TestAWorktreeIsMadeAtLaunchThenMergedAndRemoved(t *testing.T) {
	u := newUser(t).withScripted()
	git := u.withShop()
	w := u.openSized(80, 24)
	w.WaitFor("No sessions yet.")
	w.Press("ctrl+n")
	w.WaitFor("New session", "Ready")
	w.Press("ctrl+s")
	w.WaitFor("Set-up command")
	w.Type("fix-total")
	w.Press("tab")
	w.Type("echo out of $((6*7)) widgets; exit 3")
	w.Press("tab")
	w.send(".env")
	w.WaitFor("fix-total · copies .env")
	w.Press("enter")
	w.WaitFor("exit status 3", "out of 42 widgets")
	want(t, "branches", git("branch"), "* main")
	w.Press("esc")
	w.WaitGone("out of 42 widgets")
	w.Press("ctrl+s", "tab", "ctrl+u")
	w.send("test -f .env && echo made >made")
	w.WaitFor("runs test -f")
	w.Press("enter")
	w.WaitFor("idle", "fix-total")
	wantIn(t, "rm before it is stored", u.call(1, "worktree", "rm", "--force", "fix-total").stderr, "is live")
	w.send("/rename Totals")
	w.WaitFor("Totals")
	w.WaitFor("idle fix-t")
	w.send("hello")
	mock.Eventually(t, "it is stored", func() bool {
		return strings.Contains(u.call(0, "logbook", "search", "hello").stdout, "Totals")
	})

	w.Press("ctrl+n")
	w.WaitFor("Directory  ~/project", "a new branch · copies .env · runs test -f")
	w.Press("esc")
	w.WaitGone("a new branch")

	w.send("/merge")
	w.WaitFor("Merge this work?", "1 uncommitted file (made)")
	w.Press("down", "enter")
	w.WaitFor("Merged fix-total into main: 1 file.")
	want(t, "the merged files", git("ls-files"), ".gitignore\nmade")
	wantIn(t, "rm", u.call(1, "worktree", "rm", "--force", "fix-total").stderr, `"Totals" is live`)

	listed := decode[[]struct {
		Name, Dir string
		Sessions  []string
	}](t, u.call(0, "worktree", "list", "--json").stdout)
	want(t, "worktrees", len(listed), 1)
	u.write(filepath.Join(listed[0].Dir, "more"), "more\n")
	w.menu("A")
	w.WaitFor("fix-total stays in /worktrees")
	wantIn(t, "rm", u.call(1, "worktree", "rm", "fix-total").stderr, "1 uncommitted file (more)", "--force")
	wantIn(t, "merge", u.call(0, "worktree", "merge", "fix-total").stdout, "Merged fix-total into main")
	want(t, "more is merged", u.hasFile("more"), true)

	u.write(filepath.Join(listed[0].Dir, "last"), "last\n")
	w.Press("ctrl+p")
	w.send("Worktrees: list")
	w.WaitFor("fix-total", "1 uncommitted file")
	w.Press("enter")
	w.WaitFor("Session: Totals")
	w.Press("down", "down", "enter")
	w.WaitFor("Remove unmerged work?", "(last)")
	w.Press("down", "enter")
	w.WaitFor("Removed the worktree")
	want(t, "branches", git("branch"), "* main")
	want(t, "list", strings.TrimSpace(u.call(0, "worktree", "list", "--json").stdout), "[]")
	wantIn(t, "resume", u.call(1, "run", "--resume", listed[0].Sessions[0], "hello").stderr, "the worktree of fix-total is gone")
}
