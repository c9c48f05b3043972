package battle

import (
	"context"
	"errors"
	"fmt"
	"time"

	"battlelab/acp/crew/worktree"
	"battlelab/acp/session"
)

// Keep merges a contender's work and scores it as the winner. Those that still run are then cancelled.
// If the merge is refused, nothing has changed.
func (b *Battles) Keep(ctx context.Context, id string, place int) (merged worktree.Merged, err error) {
	lock, err := b.lock(id, "keep", time.Minute)
	if err != nil {
		return merged, err
	}
	defer lock.Close()
	battle, err := b.Watch(id).Next(ctx)
	if err != nil {
		return merged, err
	}
	if reason := battle.WhyNotKeep(place); reason != "" {
		return merged, errors.New(reason)
	}
	if battle.Running() && b.runOf(id) == nil {
		return merged, errElsewhere
	}
	winner := battle.Contenders[place]
	tree, users, err := b.treeOf(winner)
	if err != nil {
		return merged, err
	}
	for _, status := range users {
		if status.State.Live() && !status.Halted() {
			return merged, fmt.Errorf("%s is at work again; wait for it, or cancel its turn", winner.Name)
		}
	}
	// With a commit, the target has the work, whatever went wrong afterwards.
	merged, failure := worktree.Merge(ctx, b.sessions, tree)
	if failure != nil && merged.Commit == "" {
		return merged, failure
	}
	defer b.announce()
	_, err = b.records().Change(id, func(stored *Battle) error {
		kept := &stored.Contenders[place]
		if stored.Winner, kept.Diff = winner.Name, winner.Diff; kept.Check != nil && winner.Check != nil {
			kept.Check.Stale = winner.Check.Stale
		}
		return nil
	})
	if err != nil {
		err = fmt.Errorf("the work is merged, but the win could not be stored: %w", err)
	}
	if r := b.runOf(id); r != nil {
		b.mu.Lock()
		r.battle.Contenders[place] = winner
		b.mu.Unlock()
		r.stop()
	}
	return merged, errors.Join(failure, err)
}

func (b *Battles) treeOf(c Contender) (worktree.Worktree, []session.Status, error) {
	tree, found, err := worktree.Of(b.sessions, c.Dir)
	if err == nil && !found {
		err = fmt.Errorf("the worktree of %s is gone", c.Name)
	}
	if err != nil {
		return tree, nil, err
	}
	users, err := worktree.Sessions(b.sessions, tree)
	return tree, users, err
}

// Clear stops the contenders' sessions, and removes their worktrees and branches. The losers' work is lost,
// so call it only once the user has agreed. The winner's worktree stays if it has work that is not merged.
func (b *Battles) Clear(ctx context.Context, id string) error {
	if err := b.Cancel(id); err != nil {
		return err
	}
	lock, err := b.lock(id, "keep", time.Minute)
	if err != nil {
		return err
	}
	defer lock.Close()
	battle, err := b.Watch(id).Next(ctx)
	if err != nil {
		return err
	}
	defer b.announce()
	for _, c := range battle.Contenders {
		if c.Dir == "" {
			continue
		}
		if failure := b.remove(ctx, c, c.Name != battle.Winner); failure != nil {
			err = errors.Join(err, fmt.Errorf("the worktree of %s stays: %w", c.Name, failure))
		}
	}
	return err
}

func (b *Battles) remove(ctx context.Context, c Contender, force bool) error {
	tree, users, err := b.treeOf(c)
	if err != nil {
		return err
	}
	for _, status := range users {
		if status.ID != c.Session || !status.State.Live() {
			continue
		}
		s, err := b.sessions.Open(status.ID)
		if err == nil {
			err = s.Detach(ctx)
		}
		if err != nil {
			return err
		}
	}
	return worktree.Remove(ctx, b.sessions, tree, force)
}
