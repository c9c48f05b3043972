package desk

import (
	"errors"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/crew/worktree"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/worktrees"
)

var (
	mergeOwnWorktree = keys.Declare("session.merge", "Merge the session's worktree back").Slash("merge")
	listWorktrees    = keys.Declare("desk.worktrees", "Worktrees: list, merge and remove").Slash("worktrees")
)

var errNoWorktree = errors.New("this session is not in a worktree that battlelab made; /worktrees lists those")

func (d *Desk) worktreeBindings() []keys.Binding {
	return []keys.Binding{
		mergeOwnWorktree.Do(d.mergeOwnWorktree).Unless(keys.When(d.current == nil, "No session is on screen")),
		listWorktrees.Do(func() tea.Cmd { return worktrees.List(d.Host, d.Sessions, d.launchIn) }),
	}
}

func (d *Desk) mergeOwnWorktree() tea.Cmd {
	dir := d.current.Status.Dir
	find := func() (worktree.Worktree, error) {
		w, found, err := worktree.Of(d.Sessions, dir)
		if err == nil && !found {
			err = errNoWorktree
		}
		return w, err
	}
	return pane.Fetch(d.Host, find, func(w worktree.Worktree) tea.Cmd { return worktrees.Merge(d.Host, d.Sessions, w) })
}
