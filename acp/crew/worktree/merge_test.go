package worktree_test

import (
	"fmt"
	"testing"

	"battlelab/acp/crew/worktree"
)

func TestMergeTakesAllWorkButCopiedFiles(t *testing.T) {
	for name, meanwhile := range map[string]string{"ahead": "true", "diverged": "echo d >d; git add d; git commit -qm d"} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t)
			r.sh(r.dir, "echo mine >local")
			w := r.create(worktree.Options{Copy: []string{".env", "local"}})
			r.sh(w.Root, "echo one >a; git commit -qam x; echo two >c; : >empty; rm sub/b; echo KEY=2 >.env")
			r.sh(r.dir, meanwhile)
			tip := r.sh(r.dir, "git rev-parse HEAD")
			merged, err := worktree.Merge(t.Context(), r.sessions, w)
			r.must(err)
			r.want(fmt.Sprint(merged), "Merged "+w.Branch+" into main: 4 files")
			r.want(r.sh(r.dir, "git merge-base --is-ancestor "+tip+" HEAD; test ! -e sub/b; cat a c empty .env; git status -s"), "one\ntwo\nKEY=1\n?? local")
			r.want(r.sh(w.Root, "git status -s"), "?? local")

			merged, err = worktree.Merge(t.Context(), r.sessions, w)
			r.must(err)
			r.want(merged.Commit, "")
			r.fails(worktree.Remove(t.Context(), r.sessions, w, false), "1 uncommitted file (.env)")
			r.sh(w.Root, "echo KEY=1 >.env")
			r.must(worktree.Remove(t.Context(), r.sessions, w, false))
			r.wantNoWorktree()
		})
	}
}

func TestARefusedMergeLeavesBothSidesAsTheyWere(t *testing.T) {
	for _, c := range []struct{ target, work, says string }{
		{"echo theirs >a; git commit -qam x", "true", "conflicts with main in a;"},
		{"echo dirty >sub/b", "true", "uncommitted changes in sub/b;"},
		{"echo staged >new; git add new", "true", "uncommitted changes in new;"},
		{"git checkout -qb other", "true", "is on other"},
		{"echo 2 >sub/b; git commit -qam x; git rebase -x false HEAD~ || true", "true", "middle of a rebase"},
		{"echo untracked >c", "true", "in the way"},
		{"echo ignored >c; echo c >.git/info/exclude", "git add -f c", "in the way"},
		{"true", "git add -f .env; git commit -qm x; git rm -q .env; git commit -qm y", "copied files were added to git in the worktree (.env)"},
		{"true", "git bisect start", "the worktree is in the middle"},
	} {
		t.Run(c.says, func(t *testing.T) {
			r := newRepo(t)
			w := r.create(worktree.Options{Copy: []string{".env"}})
			r.sh(w.Root, "echo ours >a; echo new >c; "+c.work)
			r.sh(r.dir, c.target)
			before := r.bytes(r.dir, w.Root)
			_, err := worktree.Merge(t.Context(), r.sessions, w)
			if r.fails(err, c.says); !is[*worktree.Conflict](err) && !is[*worktree.Blocked](err) {
				t.Errorf("a %T", err)
			}
			if r.bytes(r.dir, w.Root) != before {
				t.Error("a file has changed")
			}
		})
	}
}
