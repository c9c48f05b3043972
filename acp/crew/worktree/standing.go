package worktree

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"battlelab/acp/assist"
	"battlelab/acp/session"
)

// Standing is a worktree, what it holds and who works in it.
type Standing struct {
	Worktree
	Unsaved  Unsaved
	Sessions []session.Status
	// Missing is set where its folder has been deleted.
	Missing bool
}

// Brief is such as "live, 2 uncommitted files".
func (s Standing) Brief() string {
	switch {
	case s.Missing:
		return "folder gone, " + s.Unsaved.Summary()
	case slices.ContainsFunc(s.Sessions, live):
		return "live, " + s.Unsaved.Summary()
	}
	return s.Unsaved.Summary()
}

func live(s session.Status) bool { return s.State.Live() || s.Elsewhere != nil }

// Survey looks at one worktree.
func Survey(ctx context.Context, sessions *session.Manager, w Worktree) (Standing, error) {
	users, err := Sessions(sessions, w)
	return Standing{w, Holding(ctx, sessions, w), users, w.Gone()}, err
}

// List looks at every worktree, oldest first.
func List(ctx context.Context, sessions *session.Manager) (standings []Standing, err error) {
	all, err := All(sessions)
	if err != nil {
		return nil, err
	}
	for _, w := range all {
		assist.Report(ctx, "Reading "+w.Branch)
		standing, err := Survey(ctx, sessions, w)
		if err != nil {
			return nil, err
		}
		standings = append(standings, standing)
	}
	return standings, context.Cause(ctx)
}

// Find returns the worktree that has a name as its branch, or else as its id or the start of that.
func Find(sessions *session.Manager, name string) (Worktree, error) {
	all, err := All(sessions)
	if err != nil {
		return Worktree{}, err
	}
	for _, fits := range []func(Worktree) bool{
		func(w Worktree) bool { return w.Branch == name },
		func(w Worktree) bool { return name != "" && strings.HasPrefix(w.ID, name) },
	} {
		if found := slices.DeleteFunc(slices.Clone(all), func(w Worktree) bool { return !fits(w) }); len(found) == 1 {
			return found[0], nil
		} else if len(found) > 1 {
			return Worktree{}, fmt.Errorf("%q fits %d worktrees; give a whole id from `battlelab worktree list`", shown(sessions, name), len(found))
		}
	}
	return Worktree{}, fmt.Errorf("no worktree has the branch or id %q; see `battlelab worktree list`", shown(sessions, name))
}
