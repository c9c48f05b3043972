package worktree_test

import (
	"fmt"
	"strings"
	"testing"

	"battlelab/acp/crew/worktree"
)

func (r *repo) changes(dir string) string {
	r.Helper()
	files, err := worktree.Changes(r.Context(), r.sessions, dir)
	r.must(err)
	var lines []string
	for _, f := range files {
		diff, err := worktree.Patch(r.Context(), r.sessions, dir, f)
		r.must(err)
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprintf("%s %s %s +%d -%d %s %.9q %.9q", f.Kind, f.From, f.Path, f.Added, f.Removed, f.Note, diff.Old, diff.New)), " "))
	}
	return strings.Join(lines, "\n")
}

func TestChangesListsEveryKindOfFileAndTouchesNothing(t *testing.T) {
	r := newRepo(t)
	w := r.create(worktree.Options{Copy: []string{".env"}})
	r.sh(w.Root, `echo done >committed; git add .; git commit -qm x; mv a moved; rm sub/b; printf 'a\0b' >binary; seq 999999 >huge
		echo `+secret+` >':(top)*'; echo x >'-odd
name'; : >empty; ln -s ../elsewhere link; git init -q inner; touch .gitignore`)
	before := r.bytes(r.dir) + r.sh(r.dir, "git count-objects")
	r.want(r.changes(w.Root+"/sub"), `added -odd\nname +1 -0 "" "x\n"
added :(top)* +1 -0 "" "[secret]\n"
added binary +0 -0 binary "" ""
added committed +1 -0 "" "done\n"
added empty +0 -0 "" ""
added huge +0 -0 too large "" ""
added inner/ +0 -0 repository "" ""
added link +1 -0 "" "../elsewh"
renamed a moved +0 -0 "1\n2\n3\n4\n5" "1\n2\n3\n4\n5"
deleted sub/b +0 -1 "b\n" ""`)
	r.want(r.bytes(r.dir)+r.sh(r.dir, "git count-objects"), before)
}

func TestChangesOfAnOrdinaryCheckoutRunNoConfiguredProgram(t *testing.T) {
	r := newRepo(t)
	r.sh(r.dir, `echo '* diff=x' >.git/info/attributes; echo c >sub/b; chmod +x .gitignore
		for key in diff.external diff.x.textconv diff.x.command core.fsmonitor; do git config $key "touch $PWD/ran; cat"; done`)
	r.want(r.changes(r.dir), `modified .gitignore +0 -0 mode 100644 to 100755 ".env\n" ".env\n"`+"\n"+`modified sub/b +1 -1 "b\n" "c\n"`)
	r.want(r.sh(r.dir, "ls"), "a\nsub")
}

func TestARepositoryWithNoCommitHasChangesButNoWorktree(t *testing.T) {
	r := emptyRepo(t)
	r.want(r.changes(r.dir), "")
	r.sh(r.dir, "echo a >a")
	r.want(r.changes(r.dir), `added a +1 -0 "" "a\n"`)
	_, err := worktree.Create(t.Context(), r.sessions, r.dir, worktree.Options{})
	r.fails(err, "no commit")
}

func TestFilesLeftOutOfASparseCheckoutAreNotDeleted(t *testing.T) {
	r := newRepo(t)
	r.sh(r.dir, "git sparse-checkout set other; test ! -e sub")
	r.want(r.changes(r.dir), "")
	w := r.create(worktree.Options{})
	r.sh(w.Root, "mkdir more; echo c >more/c")
	_, err := worktree.Merge(t.Context(), r.sessions, w)
	r.must(err)
	r.want(r.sh(r.dir, "git show main:sub/b main:more/c"), "b\nc")
}
