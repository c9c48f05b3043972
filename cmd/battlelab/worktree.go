package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"battlelab/acp/crew/worktree"
)

func worktreeCommand() *cobra.Command {
	one := func(use, short string, action func(*sessionConsole, worktree.Worktree) error) *cobra.Command {
		return &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(1), RunE: onSessions(func(c *sessionConsole, args []string) error {
			w, err := worktree.Find(c.sessions, args[0])
			if err != nil {
				return err
			}
			return action(c, w)
		})}
	}
	var force bool
	rm := one("rm W", "Remove a worktree and its branch", func(c *sessionConsole, w worktree.Worktree) error { return c.removeWorktree(w, force) })
	rm.Flags().BoolVar(&force, "force", false, "lose uncommitted and unmerged work without asking")
	return group("worktree", "List, merge and remove sessions' git worktrees; W is a branch, an id or a unique prefix of one",
		withJSON(&cobra.Command{Use: "list", Short: "List the worktrees, with what each holds", Args: cobra.NoArgs, RunE: onSessions(listWorktrees)}),
		withJSON(one("merge W", "Merge a worktree's work, committed or not, into the branch it came from", (*sessionConsole).mergeWorktree)), rm)
}

// listedWorktree is what worktree list prints as JSON.
type listedWorktree struct {
	ID         string `json:"id"`
	Name       string `json:"name"`
	Dir        string `json:"dir"`
	Repository string `json:"repository"`
	Target     string `json:"target"`
	Base       string `json:"base"`
	Gone       bool   `json:"gone"`
	worktree.Unsaved
	Sessions []string `json:"sessions"`
}

func listWorktrees(c *sessionConsole, _ []string) error {
	all, err := worktree.List(c.ctx, c.sessions)
	if err != nil {
		return err
	}
	listed, rows := []listedWorktree{}, [][]string{{"ID", "BRANCH", "INTO", "HOLDS", "DIRECTORY"}}
	for _, w := range all {
		ids := []string{}
		for _, s := range w.Sessions {
			ids = append(ids, s.ID)
		}
		listed = append(listed, listedWorktree{w.ID, w.Branch, w.Root, w.Repository, w.Target, w.Base, w.Missing, w.Unsaved, ids})
		rows = append(rows, []string{w.ID, w.Branch, w.Target, w.Brief(), c.paths.Abbreviate(w.Root)})
	}
	switch {
	case c.asJSON:
		return maskedJSON(c.console, listed)
	case len(all) == 0:
		c.warn("there are no worktrees; turn on Worktree in the new-session dialog to start a session in one")
		return nil
	}
	return c.printTable(rows)
}

func (c *sessionConsole) mergeWorktree(w worktree.Worktree) error {
	if c.caller.Session != "" {
		return errors.New("nothing was merged: that is for the user to do, with /merge")
	}
	merged, err := worktree.Merge(c.ctx, c.sessions, w)
	switch {
	case err != nil:
		return err
	case c.asJSON:
		return maskedJSON(c.console, merged)
	}
	return c.printf("%s.\n", merged)
}

// removeWorktree does not take an agent's word that work may be lost. It asks no question either, since an agent can have a terminal.
func (c *sessionConsole) removeWorktree(w worktree.Worktree, force bool) error {
	byAgent := c.caller.Session != ""
	err := worktree.Remove(c.ctx, c.sessions, w, force && !byAgent)
	switch unsaved, holds := errors.AsType[*worktree.Unsaved](err); {
	case !holds:
		return err
	case byAgent:
		return fmt.Errorf("nothing was removed: %w; only the user can give that up, in /worktrees", err)
	case c.confirm(unsaved.Error() + ". Remove it, and lose that?"):
		return worktree.Remove(c.ctx, c.sessions, w, true)
	}
	return fmt.Errorf("nothing was removed: %w; merge it first, or pass --force to lose that", err)
}
