package worktree_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"battlelab/acp/acptest/mock"
	"battlelab/acp/crew/worktree"
	"battlelab/acp/session"
)

func TestAWorktreeHasItsBranchSubdirectoryFilesAndSetUp(t *testing.T) {
	r, other := newRepo(t), t.TempDir()
	r.sh(other, "git init -q")
	r.sessions.Env = append(r.sessions.Env, "GIT_DIR="+other+"/.git", "GIT_WORK_TREE="+other, "GIT_INDEX_FILE="+other+"/index")
	r.sh(r.dir, "echo mine >sub/b; echo local >sub/x.local")
	w, err := worktree.Create(t.Context(), r.sessions, r.dir+"/sub", worktree.Options{Name: "--Fix $(it)", Setup: `[ "$(git rev-parse --show-toplevel)" = "$(pwd -P)" ] && cp .env made`, Copy: []string{".env*", "sub", "absent"}})
	r.must(err)
	r.want(r.sh(w.Dir, "git branch --show-current; git rev-parse --show-prefix; cat b x.local ../made"), "battlelab/fix-it-"+w.ID+"\nsub/\nb\nlocal\nKEY=1")
	project, _ := session.ProjectOf(w.Dir)
	found, _, err := worktree.Of(r.sessions, w.Dir)
	r.must(err)
	r.want(project+" "+found.Target+" "+strings.Join(found.Copied, " "), r.dir+" main .env sub/x.local")
	r.want(r.sh(other, "ls; git branch"), "")
}

func TestAFailedCreateLeavesNothing(t *testing.T) {
	r := newRepo(t)
	for _, c := range []struct {
		worktree.Options
		says string
	}{
		{worktree.Options{Setup: "mkdir -p c/d; chmod 500 c; echo no such package; exit 3"}, "no such package"},
		{worktree.Options{Branch: "main"}, "exists already"},
		{worktree.Options{Branch: "main/x"}, "main"},
		{worktree.Options{Branch: "--force"}, "not a valid branch name"},
		{worktree.Options{Branch: "@{-1}"}, "not a valid branch name"},
		{worktree.Options{Branch: "a b"}, "not a valid branch name"},
		{worktree.Options{Base: "--all"}, "names no commit"},
		{worktree.Options{Copy: []string{"../x"}}, "inside the repository"},
		{worktree.Options{Setup: "echo " + secret}, "stored secret"},
	} {
		_, err := worktree.Create(t.Context(), r.sessions, r.dir, c.Options)
		r.fails(err, c.says)
		r.wantNoWorktree()
	}
	_, err := worktree.Create(t.Context(), r.sessions, t.TempDir(), worktree.Options{})
	r.fails(err, "is not in a git repository")
}

func TestCancellingTheSetUpLeavesNothing(t *testing.T) {
	r, began := newRepo(t), filepath.Join(t.TempDir(), "began")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	done := make(chan error)
	go func() {
		_, err := worktree.Create(ctx, r.sessions, r.dir, worktree.Options{Setup: "touch " + began + "; sleep 600"})
		done <- err
	}()
	mock.Eventually(t, "the set-up runs", func() bool {
		_, err := os.Stat(began)
		return err == nil
	})
	cancel()
	r.fails(<-done, "canceled")
	r.wantNoWorktree()
}

func TestSeveralAreMadeAtOnce(t *testing.T) {
	r := newRepo(t)
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			if _, err := worktree.Create(t.Context(), r.sessions, r.dir, worktree.Options{Name: "same"}); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	r.want(r.sh(r.dir, "git worktree list | grep -c battlelab/same-"), "8")
}

func TestRemoveKeepsWorkUnlessForced(t *testing.T) {
	for script, holds := range map[string]string{
		"true":                                 "",
		"echo changed >.env":                   "1 uncommitted file (.env)",
		"echo new >c":                          "1 uncommitted file (c)",
		"echo changed >local":                  "1 uncommitted file (local)",
		"echo staged >a; git add a; seq 20 >a": "1 uncommitted file (a)",
		"git update-index --assume-unchanged a; echo x >a": "1 uncommitted file (a)",
		"git update-index --skip-worktree a; echo x >a":    "1 uncommitted file (a)",
		"git init -q inner":                                      "1 uncommitted file (inner/)",
		"echo x >a; git commit -qam x":                           "1 unmerged commit",
		"git checkout -q --detach; echo x >a; git commit -qam x": "1 unmerged commit",
		`echo x >a; git commit -qam x; rm -rf "$PWD"`:            "1 unmerged commit",
		"rm .git": "cannot be checked",
	} {
		t.Run(script, func(t *testing.T) {
			r := newRepo(t)
			r.sh(r.dir, "echo mine >local")
			w := r.create(worktree.Options{Copy: []string{".env", "local"}})
			r.sh(w.Root, script)
			err := worktree.Remove(t.Context(), r.sessions, w, false)
			if holds != "" {
				if r.fails(err, holds); !is[*worktree.Unsaved](err) {
					t.Errorf("a %T", err)
				}
				r.sh(r.dir, "git rev-parse --verify "+w.Branch)
				err = worktree.Remove(t.Context(), r.sessions, w, true)
			}
			r.must(err)
			r.wantNoWorktree()
		})
	}
}
