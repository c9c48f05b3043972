package worktree_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"battlelab/acp/acptest/endpoint"
	"battlelab/acp/crew/worktree"
	"battlelab/acp/session"
)

const secret = "made-up-9f3Kq7Zx2LmW"

// repo is a repository on main, whose user has told git no name.
type repo struct {
	*testing.T
	sessions *session.Manager
	dir      string
}

func emptyRepo(t *testing.T) *repo {
	t.Parallel()
	home := endpoint.NewHome(t, "", "PATH="+os.Getenv("PATH"), "SHELL=/bin/sh", "GIT_CONFIG_NOSYSTEM=1")
	home.StoreSecret("key", secret)
	dir, err := session.Directory(t.TempDir())
	r := &repo{t, home.Sessions, dir}
	r.must(err)
	r.sh(dir, "git init -q -b main; git config user.useConfigOnly true")
	return r
}

func newRepo(t *testing.T) *repo {
	r := emptyRepo(t)
	r.sh(r.dir, "mkdir sub; seq 20 >a; echo b >sub/b; echo .env >.gitignore; git add .; git commit -qm first; echo KEY=1 >.env")
	return r
}

func (r *repo) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *repo) sh(dir, script string) string {
	r.Helper()
	cmd := exec.CommandContext(r.Context(), "/bin/sh", "-ec", script)
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + r.sessions.Paths.Home, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=t", "GIT_AUTHOR_EMAIL=t@example.com", "GIT_COMMITTER_NAME=t", "GIT_COMMITTER_EMAIL=t@example.com"}
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (r *repo) want(got, wanted string) {
	r.Helper()
	if got != wanted {
		r.Errorf("got:\n%s\nwant:\n%s", got, wanted)
	}
}

func (r *repo) fails(err error, part string) {
	r.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		r.Fatalf("got %v, want an error with %q", err, part)
	}
}

func (r *repo) create(options worktree.Options) worktree.Worktree {
	r.Helper()
	w, err := worktree.Create(r.Context(), r.sessions, r.dir, options)
	r.must(err)
	return w
}

// bytes is every file of the checkouts and of git's own, but for its objects.
func (r *repo) bytes(dirs ...string) string {
	var all strings.Builder
	for _, dir := range dirs {
		r.must(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() || strings.Contains(path, "/.git/objects/") {
				return err
			}
			content, err := os.ReadFile(path)
			fmt.Fprintf(&all, "%s %q\n", path, content)
			return err
		}))
	}
	return all.String()
}

func (r *repo) wantNoWorktree() {
	r.Helper()
	all, err := worktree.All(r.sessions)
	folders, _ := os.ReadDir(filepath.Join(r.sessions.Paths.State, "worktrees"))
	if err != nil || len(all)+len(folders) > 0 {
		r.Errorf("left: %v, %v, %v", all, folders, err)
	}
	r.want(r.sh(r.dir, "git branch; git worktree list | grep -c ."), "* main\n1")
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
