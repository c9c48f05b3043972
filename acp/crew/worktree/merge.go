package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"battlelab/acp/session"
)

// Merged is what a merge did. Its text is safe to show.
type Merged struct {
	Branch string `json:"branch"`
	Target string `json:"target"`
	// Commit is where the target is now. It is "" if there was nothing to merge.
	Commit string `json:"commit"`
	Files  int    `json:"files"`
	// Left is the new folders that are repositories of their own, which a commit cannot hold.
	Left []string `json:"left,omitempty"`
}

func (m Merged) String() string {
	said := fmt.Sprintf("Merged %s into %s: %s", m.Branch, m.Target, count(m.Files, "file"))
	if m.Commit == "" {
		said = fmt.Sprintf("%s has nothing that %s lacks", m.Branch, m.Target)
	}
	if len(m.Left) > 0 {
		said += ". Left out, as repositories of their own: " + some(m.Left)
	}
	return said
}

// Conflict is the error for files that both sides have changed.
type Conflict struct {
	Target string
	Files  []string
}

func (c *Conflict) Error() string {
	return fmt.Sprintf("nothing was merged: the work conflicts with %s in %s; merge %[1]s in the worktree and resolve that, then try again", c.Target, some(c.Files))
}

// Blocked is the error for a checkout that is in no state for a merge.
type Blocked struct{ Reason string }

func (b *Blocked) Error() string { return "nothing was merged: " + b.Reason }

func blocked(format string, args ...any) error { return &Blocked{fmt.Sprintf(format, args...)} }

// Merge takes a worktree's work, committed or not, to the branch that it came from. What was uncommitted becomes a commit
// on both. After a [*Conflict] or [*Blocked], both sides are as they were. The worktree stays either way.
func Merge(ctx context.Context, sessions *session.Manager, w Worktree) (Merged, error) {
	held, err := lock(ctx, sessions)
	if err != nil {
		return Merged{}, err
	}
	defer held.Close()
	source, err := w.open(sessions)
	if err = cmp.Or(err, sessions.RefreshSecrets()); err != nil {
		return Merged{}, err
	}
	target := gitIn(sessions, w.Repository)
	if err := cmp.Or(source.settled(ctx, "the worktree"), w.receives(ctx, target)); err != nil {
		return Merged{}, err
	}
	source = source.signed(ctx)
	head, work, left, err := w.commitWork(ctx, source)
	if err != nil {
		return Merged{}, err
	}
	merged := Merged{Branch: w.Branch, Target: shown(sessions, w.Target), Left: allShown(sessions, left)}
	tip, err := target.commit(ctx, "HEAD")
	if err != nil {
		return Merged{}, err
	}
	result, err := w.combine(ctx, target.signed(ctx), tip, work)
	if err != nil || result == tip {
		return merged, err
	}
	changed, err := target.list(ctx, "diff-tree", "-z", "-r", "--name-only", "--find-renames", tip, result)
	if err = cmp.Or(err, target.clearFor(ctx, tip, result)); err != nil {
		return Merged{}, err
	}

	// So far only objects have been written. From here on it is not called off.
	ctx = context.WithoutCancel(ctx)
	if _, err := target.run(ctx, "merge", "--quiet", "--ff-only", "--no-squash", "--no-autostash", "--no-overwrite-ignore", result); err != nil {
		return Merged{}, blocked("%v", err)
	}
	merged.Commit, merged.Files = result, len(changed)
	if work != head {
		if _, err = source.run(ctx, "update-ref", "-m", "battlelab: merge", "HEAD", work, head); err == nil {
			_, err = source.run(ctx, "reset", "--quiet")
		}
		if err != nil {
			return merged, fmt.Errorf("the work is merged into %s, but the worktree still has it as uncommitted: %w", merged.Target, err)
		}
	}
	return merged, nil
}

// settled fails while an operation of git's is unfinished in a checkout.
func (g git) settled(ctx context.Context, name string) error {
	folder, err := g.folder(ctx)
	if err != nil {
		return err
	}
	for _, sign := range [][2]string{
		{"rebase-merge", "rebase"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"}, {"CHERRY_PICK_HEAD", "cherry-pick"},
		{"REVERT_HEAD", "revert"}, {"sequencer", "cherry-pick or revert"}, {"BISECT_LOG", "bisect"},
	} {
		if _, err := os.Stat(filepath.Join(folder, sign[0])); err == nil {
			return blocked("%s is in the middle of a %s; finish or abort that first", name, sign[1])
		}
	}
	if unmerged, err := g.list(ctx, "ls-files", "-z", "--unmerged"); err != nil || len(unmerged) > 0 {
		return cmp.Or(err, blocked("%s has unresolved conflicts; resolve them first", name))
	}
	return nil
}

// receives fails unless the target is checked out and clean. Untracked files do not count.
func (w Worktree) receives(ctx context.Context, target git) error {
	place, name := target.place(), shown(target.sessions, w.Target)
	if w.Target == "" {
		return blocked("%s was on no branch when the worktree was made; commit the work and merge %s with git", place, w.Branch)
	}
	if _, err := os.Stat(filepath.Join(w.Repository, ".git")); err != nil {
		return blocked("%s, where the worktree came from, is gone; commit the work and merge %s with git", place, w.Branch)
	}
	if err := target.settled(ctx, place); err != nil {
		return err
	}
	if on, err := target.branch(ctx); err != nil || on != w.Target {
		return cmp.Or(err, blocked("%s is on %s; switch it back to %s first", place, cmp.Or(shown(target.sessions, on), "no branch"), name))
	}
	dirty, err := target.uncommitted(ctx)
	if len(dirty) > 0 {
		return blocked("%s has uncommitted changes in %s; commit or stash them first", place, some(allShown(target.sessions, dirty)))
	}
	return err
}

// clearFor fails if a file that git does not track, ignored or not, stands where the result has a new file or needs a folder.
func (g git) clearFor(ctx context.Context, tip, result string) error {
	diff := func(filter string) ([]string, error) {
		return g.list(ctx, "diff-tree", "-z", "-r", "--name-only", "--diff-filter="+filter, tip, result)
	}
	added, addedErr := diff("A")
	deleted, deletedErr := diff("D")
	var found []string
	for _, path := range added {
		for ; path != "."; path = filepath.Dir(path) {
			if info, err := os.Lstat(filepath.Join(g.dir, path)); err == nil {
				if !info.IsDir() && !slices.ContainsFunc(deleted, func(gone string) bool { return within(path, gone) }) {
					found = append(found, path)
				}
				break
			}
		}
	}
	if err := cmp.Or(addedErr, deletedErr); err != nil || len(found) == 0 {
		return err
	}
	return blocked("untracked files are in the way in %s (%s); move them first", g.place(), some(allShown(g.sessions, slices.Compact(found))))
}

func (g git) place() string { return shown(g.sessions, g.sessions.Paths.Abbreviate(g.dir)) }

// uncommitted lists the tracked files that differ from HEAD, in the index or on disk.
func (g git) uncommitted(ctx context.Context) ([]string, error) {
	paths, err := g.list(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=no")
	for i, entry := range paths {
		paths[i] = entry[len("XY "):]
	}
	return paths, err
}

// signed commits as the user, or as battlelab if git does not know who that is.
func (g git) signed(ctx context.Context) git {
	for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		if _, err := g.run(ctx, "var", role+"_IDENT"); err != nil {
			g = g.with(role+"_NAME=battlelab", role+"_EMAIL=battlelab@localhost")
		}
	}
	return g
}

// commitWork makes a commit, on no branch, of what is uncommitted. If nothing is, work is head.
func (w Worktree) commitWork(ctx context.Context, source git) (head, work string, left []string, err error) {
	if head, err = source.line(ctx, "rev-parse", "--verify", "HEAD"); err != nil {
		return "", "", nil, err
	}
	d, err := newDraft(ctx, source, w.Copied)
	if err != nil {
		return "", "", nil, err
	}
	defer d.close()
	tree, err := d.tree(ctx)
	if err != nil {
		return "", "", nil, err
	}
	work = head
	committed, err := source.line(ctx, "rev-parse", head+"^{tree}")
	if err == nil && committed != tree {
		work, err = source.fed("Work from "+w.Branch+"\n").line(ctx, "commit-tree", "-p", head, tree)
	}
	if err == nil {
		err = w.keptOut(ctx, source, work)
	}
	return head, work, d.nested, err
}

// keptOut fails if a copied file is in any commit of the work: such files hold keys, and history is pushed.
func (w Worktree) keptOut(ctx context.Context, source git, work string) error {
	if len(w.Copied) == 0 {
		return nil
	}
	args := []string{"log", "-z", "--format=", "--name-only", "--no-show-signature", "--no-follow", "--full-history", "--diff-filter=A", work, "^" + w.Base, "^" + heads + w.Target, "--"}
	found, err := source.list(ctx, append(args, w.Copied...)...)
	if len(found) > 0 {
		slices.Sort(found)
		return blocked("copied files were added to git in the worktree (%s); take them out of its index and commits first", some(allShown(source.sessions, slices.Compact(found))))
	}
	return err
}

// combine works out the commit that holds both sides, and touches no checkout or branch.
func (w Worktree) combine(ctx context.Context, g git, tip, work string) (string, error) {
	switch common, err := g.line(ctx, "merge-base", tip, work); {
	case saidNo(err):
		return "", blocked("%s and %s have no commit in common", w.Branch, shown(g.sessions, w.Target))
	case err != nil || common == work:
		return tip, err
	case common == tip:
		return work, nil
	}
	out, err := g.list(ctx, "merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", tip, work)
	switch {
	case saidNo(err) && len(out) > 0:
		return "", &Conflict{shown(g.sessions, w.Target), allShown(g.sessions, out[1:])}
	case err != nil && strings.Contains(err.Error(), "usage:"):
		return "", errors.New("merging needs git 2.38 or later; upgrade it, or commit the work and merge it yourself")
	case err != nil:
		return "", err
	}
	return g.fed(fmt.Sprintf("Merge branch '%s'\n", w.Branch)).line(ctx, "commit-tree", "-p", tip, "-p", work, out[0])
}
