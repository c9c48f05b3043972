package worktree

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"battlelab/acp/assist"
	"battlelab/acp/crew/check"
	"battlelab/acp/session"
)

const setupTimeout = 30 * time.Minute

// SetupFailed is the error for a set-up command that did not succeed.
type SetupFailed struct{ check.Result }

func (s *SetupFailed) Error() string {
	return strings.TrimSpace(fmt.Sprintf("the set-up command failed (%s), so no worktree was made; mend it in the new-session dialog\n%s", s.Outcome, s.Output))
}

// Create makes a worktree of the repository that dir is in, and tells its steps to [assist.Report].
// If it fails or ctx ends, nothing is left of it.
func Create(ctx context.Context, sessions *session.Manager, dir string, options Options) (Worktree, error) {
	w, err := plan(ctx, sessions, dir, options)
	if err != nil {
		return Worktree{}, err
	}
	assist.Report(ctx, "Making the branch "+w.Branch)
	if err := w.add(ctx, sessions); err != nil {
		return Worktree{}, err
	}
	if err := w.furnish(ctx, sessions, options); err != nil {
		return Worktree{}, errors.Join(err, Remove(context.WithoutCancel(ctx), sessions, w, true))
	}
	return w, nil
}

func plan(ctx context.Context, sessions *session.Manager, dir string, options Options) (w Worktree, err error) {
	if err := options.Check(sessions); err != nil {
		return w, err
	}
	g, err := checkoutOf(ctx, sessions, dir)
	if err != nil {
		return w, err
	}
	w = Worktree{ID: strings.ToLower(rand.Text()[:8]), Repository: g.dir, Created: time.Now()}
	switch w.Base, err = g.commit(ctx, cmp.Or(options.Base, "HEAD")); {
	case err != nil:
		return w, err
	case w.Base == "" && options.Base == "":
		return w, errNoCommit
	case w.Base == "":
		return w, fmt.Errorf("%s names no commit in this repository", shown(sessions, options.Base))
	}
	w.Branch = cmp.Or(options.Branch, "battlelab/"+slug(sessions.Redactor.Text(options.Name))+w.ID)
	// The comparison refuses what git would expand, such as @{-1}.
	if name, _ := g.line(ctx, "check-ref-format", "--branch", w.Branch); name != w.Branch || name == "@" || shown(sessions, name) != name {
		return w, cmp.Or(context.Cause(ctx), fmt.Errorf("%q is not a valid branch name; try one such as fix-total", shown(sessions, w.Branch)))
	}
	var failures [6]error
	var below string
	w.Target, failures[0] = g.branch(ctx)
	w.GitDir, failures[1] = g.line(ctx, "rev-parse", "--path-format=absolute", "--git-common-dir")
	w.Project, failures[2] = session.ProjectOf(g.dir)
	below, failures[3] = gitIn(sessions, dir).line(ctx, "rev-parse", "--show-prefix")
	failures[4] = os.MkdirAll(home(sessions), 0o700)
	w.Root, failures[5] = session.Directory(home(sessions))
	w.Root = filepath.Join(w.Root, w.ID, filepath.Base(w.Project))
	w.Dir = filepath.Join(w.Root, below)
	return w, cmp.Or(failures[:]...)
}

// slug is the start of a branch name: a few plain words, each followed by a dash.
func slug(name string) (start string) {
	for _, word := range strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }) {
		if len(start)+len(word) > 40 {
			break
		}
		start += word + "-"
	}
	return start
}

// add makes the branch and an empty worktree. It is quick, and not left half done.
func (w Worktree) add(ctx context.Context, sessions *session.Manager) error {
	held, err := lock(ctx, sessions)
	if err != nil {
		return err
	}
	defer held.Close()
	ctx, g := context.WithoutCancel(ctx), gitIn(sessions, w.Repository)
	if taken, err := g.commit(ctx, heads+w.Branch); err != nil || taken != "" {
		return cmp.Or(err, fmt.Errorf("the branch %s exists already; choose another name", w.Branch))
	}
	if _, err := g.run(ctx, "branch", "--no-track", "--", w.Branch, w.Base); err != nil {
		return err
	}
	if err = records(sessions).Put(w.ID, w); err == nil {
		err = os.Mkdir(filepath.Dir(w.Root), 0o700)
	}
	if err == nil {
		_, err = g.run(ctx, "worktree", "add", "--quiet", "--no-checkout", "--", w.Root, w.Branch)
	}
	if err != nil {
		return errors.Join(err, w.erase(ctx, sessions))
	}
	return nil
}

func (w *Worktree) furnish(ctx context.Context, sessions *session.Manager, options Options) (err error) {
	assist.Report(ctx, "Checking out "+w.Branch)
	if _, err := gitIn(sessions, w.Root).run(ctx, "reset", "--quiet", "--hard"); err != nil {
		return err
	}
	if len(options.Copy) > 0 {
		assist.Report(ctx, "Copying "+some(allShown(sessions, options.Copy)))
		if w.Copied, err = copyIn(ctx, w.Repository, w.Root, options.Copy); err != nil {
			return fmt.Errorf("the files could not be copied into the worktree: %s", shown(sessions, err.Error()))
		}
		if err := records(sessions).Put(w.ID, *w); err != nil {
			return err
		}
	}
	// Git keeps no folder that has nothing committed in it.
	if err := os.MkdirAll(w.Dir, 0o777); err != nil || strings.TrimSpace(options.Setup) == "" {
		return err
	}
	assist.Report(ctx, "Running "+shown(sessions, options.Setup))
	result, err := check.Run(ctx, sessions, check.Command{Line: options.Setup, Dir: w.Root, Timeout: setupTimeout})
	if err == nil && !result.Passed {
		return &SetupFailed{result}
	}
	return err
}
