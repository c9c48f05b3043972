package worktree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"battlelab/acp/session"
)

// Unsaved is the work that only a worktree has. As an error, it is why the worktree was not removed.
type Unsaved struct {
	Branch string `json:"-"`
	// Files are uncommitted, and safe to show. Commits counts those that the target lacks.
	Files   []string `json:"uncommitted"`
	Commits int      `json:"unmerged_commits"`
	// Unknown, if set, is why there may be more.
	Unknown string `json:"unknown,omitempty"`
}

// Any reports whether removing the worktree could lose work.
func (u Unsaved) Any() bool { return len(u.Files) > 0 || u.Commits > 0 || u.Unknown != "" }

// Summary is such as "2 uncommitted files, 1 unmerged commit".
func (u Unsaved) Summary() string {
	var parts []string
	if len(u.Files) > 0 {
		parts = append(parts, count(len(u.Files), "uncommitted file"))
	}
	if u.Commits > 0 {
		parts = append(parts, count(u.Commits, "unmerged commit"))
	}
	if u.Unknown != "" {
		parts = append(parts, "work that cannot be checked")
	}
	return cmp.Or(strings.Join(parts, ", "), "nothing unmerged")
}

func (u *Unsaved) Error() string {
	said := u.Branch + " holds " + u.Summary()
	if details := strings.Trim(some(u.Files)+"; "+u.Unknown, "; "); details != "" {
		said += " (" + details + ")"
	}
	return said
}

// InUse is the error for a worktree in which a session is live.
type InUse struct{ Branch, Session string }

func (e *InUse) Error() string {
	return fmt.Sprintf("the session %q is live in the worktree of %s; stop it first", e.Session, e.Branch)
}

// Holding finds what removing a worktree would lose. What cannot be checked counts as work.
func Holding(ctx context.Context, sessions *session.Manager, w Worktree) Unsaved {
	u := Unsaved{Branch: w.Branch, Files: []string{}}
	err := sessions.RefreshSecrets()
	if err == nil && !w.Gone() {
		err = u.findFiles(ctx, sessions, w)
	}
	if err = cmp.Or(err, u.countCommits(ctx, sessions, w)); err != nil {
		u.Unknown = shown(sessions, err.Error())
	}
	return u
}

func (u *Unsaved) findFiles(ctx context.Context, sessions *session.Manager, w Worktree) error {
	g, err := w.open(sessions)
	if err != nil {
		return err
	}
	d, err := newDraft(ctx, g, w.Copied)
	if err != nil {
		return err
	}
	defer d.close()
	files, err := d.changes(ctx, "HEAD")
	paths, indexErr := g.uncommitted(ctx)
	for _, file := range files {
		paths = append(paths, file.name)
	}
	for _, path := range slices.Concat(d.copies, w.Copied) {
		// One that was copied by itself, as .env is, counts even if git ignores it. A folder may be a cache of any size.
		copied, err := readFile(filepath.Join(w.Root, path))
		if err != nil && !slices.Contains(d.copies, path) {
			continue
		}
		if original, _ := readFile(filepath.Join(w.Repository, path)); err != nil || copied != original {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	u.Files = append(u.Files, allShown(sessions, slices.Compact(paths))...)
	folder, folderErr := g.folder(ctx)
	if _, err := os.Stat(filepath.Join(folder, "modules")); err == nil {
		u.Unknown = "its submodules may have commits of their own"
	}
	return cmp.Or(err, indexErr, folderErr)
}

// countCommits goes by the branch and by HEAD, which an agent may have moved off it.
func (u *Unsaved) countCommits(ctx context.Context, sessions *session.Manager, w Worktree) error {
	g, args := gitIn(sessions, w.GitDir), []string{"rev-list", "--count", "--ignore-missing", heads + w.Branch, "^" + w.Base}
	if inside, err := w.open(sessions); err == nil {
		g, args = inside, append(args, "HEAD")
	}
	if w.Target != "" {
		args = append(args, "^"+heads+w.Target)
	}
	out, err := g.line(ctx, append(args, "--")...)
	if err == nil {
		u.Commits, err = strconv.Atoi(out)
	}
	return err
}

// Sessions lists those that work in a worktree, the live ones of this process first.
func Sessions(sessions *session.Manager, w Worktree) (found []session.Status, err error) {
	stored, err := sessions.Stored()
	all := append(sessions.Live(), stored...)
	for _, holder := range sessions.Registry().Holders() {
		if !holder.Gone { // one in another window may not be stored yet
			status := session.Status{State: session.Unknown, Elsewhere: &holder}
			status.ID, status.Dir = holder.Session, holder.Dir
			all = append(all, status)
		}
	}
	for _, status := range all {
		if w.Holds(status.Dir) && !slices.ContainsFunc(found, func(s session.Status) bool { return s.ID == status.ID }) {
			found = append(found, status)
		}
	}
	return found, err
}

// Remove deletes a worktree and its branch. Without force, it fails with [*Unsaved] if work would be lost.
// Even with force, it fails with [*InUse] while a session is live there.
func Remove(ctx context.Context, sessions *session.Manager, w Worktree, force bool) error {
	held, err := lock(ctx, sessions)
	if err != nil {
		return err
	}
	defer held.Close()
	// Only what is on record is ever deleted.
	w, found, err := records(sessions).Get(w.ID)
	if !found {
		return err
	}
	users, err := Sessions(sessions, w)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(users, live); i >= 0 {
		return &InUse{w.Branch, users[i].Name()}
	}
	if !force {
		if unsaved := Holding(ctx, sessions, w); unsaved.Any() {
			return cmp.Or[error](context.Cause(ctx), &unsaved)
		}
	}
	return w.erase(context.WithoutCancel(ctx), sessions)
}

// erase takes away whichever parts are there.
func (w Worktree) erase(ctx context.Context, sessions *session.Manager) error {
	folder := filepath.Dir(w.Root)
	if filepath.Base(folder) != w.ID {
		return fmt.Errorf("the record of %s names a folder that battlelab did not make", w.Branch)
	}
	if err := removeAll(folder); err != nil {
		return fmt.Errorf("the worktree of %s could not be deleted: %s", w.Branch, shown(sessions, err.Error()))
	}
	if _, err := os.Stat(w.GitDir); !errors.Is(err, os.ErrNotExist) {
		g := gitIn(sessions, w.GitDir).with("GIT_DIR=" + w.GitDir)
		// Not prune, which would also forget the user's worktrees on a disk that is not mounted.
		_, _ = g.run(ctx, "worktree", "remove", "--force", "--force", "--", w.Root) // git may have forgotten it already
		tip, err := g.commit(ctx, heads+w.Branch)
		if tip != "" {
			_, err = g.run(ctx, "branch", "--delete", "--force", "--", w.Branch)
		}
		if err != nil {
			return fmt.Errorf("the worktree is deleted, but not its branch: %w", err)
		}
	}
	return records(sessions).Delete(w.ID)
}

// removeAll also removes read-only folders, which package caches leave.
func removeAll(folder string) error {
	if os.RemoveAll(folder) == nil {
		return nil
	}
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error { // the second try reports what is left
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(folder)
}
