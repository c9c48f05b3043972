package battle

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"battlelab/acp/crew/child"
	"battlelab/acp/crew/worktree"
	"battlelab/acp/session"
	"battlelab/store/transcript"
)

// Most is the most contenders in one battle.
const Most = 12

// Order is a battle to start.
type Order struct {
	Dir     string
	Message session.Message
	// Specs need no directory. One may be there twice.
	Specs []session.Spec
	// Check, if any, is run in each worktree once its contender has halted.
	Check string
	// Asked is nil to leave requests to the user.
	Asked func(*session.Session, transcript.Request)
}

// Plan is an order that has passed its checks.
type Plan struct {
	Order
	// LeftOut counts the checkout's uncommitted files, which no contender will get.
	LeftOut int
	project string
	trees   worktree.Options
}

// NameOf is what a spec competes under.
func NameOf(spec session.Spec) string { return cmp.Or(spec.Loadout, spec.Harness) }

// Prepare checks the message, the repository and every loadout, and changes nothing.
func (b *Battles) Prepare(ctx context.Context, order Order) (plan Plan, err error) {
	if n := len(order.Specs); n < 2 || n > Most {
		return plan, fmt.Errorf("a battle takes 2 to %d loadouts, and this has %d", Most, n)
	}
	if err := order.Message.Check(); err != nil {
		return plan, err
	}
	if order.Dir, err = session.Directory(order.Dir); err != nil {
		return plan, err
	}
	order.Check, order.Specs = strings.TrimSpace(order.Check), slices.Clone(order.Specs)
	for i := range order.Specs {
		order.Specs[i].Dir = order.Dir
	}
	plan.Order = order
	if plan.project, err = session.ProjectOf(order.Dir); err != nil {
		return plan, err
	}
	if plan.trees, err = worktree.Saved(b.sessions, plan.project); err != nil {
		return plan, err
	}
	if plan.trees.Base, err = worktree.Head(ctx, b.sessions, order.Dir); err != nil {
		return plan, err
	}
	if plan.LeftOut, err = b.uncommitted(ctx, order.Dir); err != nil {
		return plan, err
	}
	return plan, child.Check(ctx, b.sessions, order.Specs...)
}

func (b *Battles) uncommitted(ctx context.Context, dir string) (int, error) {
	// A worktree's changes include its commits.
	if tree, found, err := worktree.Of(b.sessions, dir); err != nil {
		return 0, err
	} else if found {
		return len(worktree.Holding(ctx, b.sessions, tree).Files), nil
	}
	files, err := worktree.Changes(ctx, b.sessions, dir)
	return len(files), err
}

// Start sets the contenders off, and returns without waiting for them.
func (b *Battles) Start(plan Plan) (Battle, error) {
	battle := Battle{
		ID: strings.ToLower(rand.Text()[:8]), Project: plan.project, Base: plan.trees.Base, LeftOut: plan.LeftOut,
		Check: b.mask(plan.Check), Started: time.Now(),
	}
	entered := map[string]int{}
	for _, spec := range plan.Specs {
		name := NameOf(spec)
		c := Contender{Name: name, Loadout: name, State: Starting}
		if entered[name]++; entered[name] > 1 {
			c.Name = fmt.Sprintf("%s#%d", name, entered[name])
		}
		battle.Contenders = append(battle.Contenders, c)
	}
	lock, err := b.lock(battle.ID, "run", time.Second)
	if err != nil {
		return Battle{}, err
	}
	if err := b.records().Put(battle.ID, battle); err != nil {
		return Battle{}, errors.Join(err, lock.Close())
	}
	battle.Message = b.mask(plan.Message.Body())
	ctx, cancel := context.WithCancelCause(b.ctx)
	r := &run{cancel: cancel, ended: make(chan struct{}), battle: battle}
	r.battle.Contenders = slices.Clone(battle.Contenders)

	b.mu.Lock()
	defer b.mu.Unlock()
	if ctx.Err() != nil {
		return Battle{}, errors.Join(errClosing, lock.Close())
	}
	b.runs[battle.ID] = r
	b.running.Go(func() {
		defer close(r.ended)
		defer lock.Close()
		defer cancel(nil)
		var contenders sync.WaitGroup
		for i, c := range battle.Contenders {
			contenders.Go((&attempt{Contender: c, battles: b, run: r, plan: plan, id: battle.ID, place: i, ctx: ctx}).play)
		}
		contenders.Wait()
	})
	return battle, nil
}

// Cancel stops the contenders that still run, and waits for that. Their work so far stays.
func (b *Battles) Cancel(id string) error {
	if r := b.runOf(id); r != nil {
		r.stop()
	} else if b.runsElsewhere(id) {
		return errElsewhere
	}
	return nil
}

// Wait gives a battle of this process's once it has ended. The end of ctx cancels it.
func (b *Battles) Wait(ctx context.Context, id string) (Battle, error) {
	var unsaved error
	if r := b.runOf(id); r != nil {
		defer context.AfterFunc(ctx, func() { r.cancel(nil) })()
		<-r.ended
		unsaved = r.unsaved
	}
	battle, err := b.Find(context.WithoutCancel(ctx), id)
	return battle, errors.Join(err, unsaved)
}
