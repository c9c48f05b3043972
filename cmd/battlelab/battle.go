package main

import (
	"errors"
	"slices"
	"sync/atomic"

	"github.com/spf13/cobra"

	"battlelab/acp/assist"
	"battlelab/acp/control"
	"battlelab/acp/crew/battle"
	"battlelab/acp/session"
	"battlelab/store/transcript"
	"battlelab/tui/arena"
)

type battleFlags struct {
	runFlags
	loadouts []string
	check    string
}

func battleCommand() *cobra.Command {
	var f battleFlags
	cmd := &cobra.Command{
		Use:   "battle [TEXT | -] --loadout A --loadout B ...",
		Short: "Send one message to several loadouts, each in its own worktree, and compare them",
		Long: `Send one message to several loadouts, each in a fresh worktree from the same commit, and print how they compare.
Nothing is merged until "battle keep". It fails only if no contender finishes.

Unless its loadout names a mode, each harness is put in one that asks before acting.
What it asks is rejected unless --allow is given.`,
		Example: `  battlelab battle "Fix the total" --loadout claude --loadout codex --check "go test ./..." --allow
  battlelab battle keep k3f9 codex --clear`,
		Args: cobra.MaximumNArgs(1),
		RunE: onConsole(f.fight),
	}
	f.message.register(cmd)
	cmd.Flags().StringArrayVar(&f.loadouts, "loadout", nil, "a contender: a loadout's or a harness's `NAME`")
	cmd.Flags().StringVar(&f.dir, "dir", ".", "a directory of the repository")
	cmd.Flags().StringVar(&f.check, "check", "", "a `COMMAND` to run in each worktree at the end")
	cmd.Flags().BoolVar(&f.allow, "allow", false, "allow, once each, whatever the agents ask to do")
	cmd.AddCommand(battleRecordCommands()...)
	return withJSON(cmd)
}

func (f *battleFlags) fight(c *console, args []string) error {
	if len(f.loadouts) < 2 {
		return misused("a battle needs --loadout two or more times")
	}
	given, err := f.message.read(c, args)
	if err != nil {
		return err
	}
	return c.withBattles(func(c *battleConsole) (err error) {
		e := errand{sessionConsole: c.sessionConsole, runFlags: &f.runFlags}
		if e.assembled, err = given.Assemble(c.library, c.caller.Session != ""); err != nil {
			return err
		}
		var rejected atomic.Bool
		plan, err := f.prepare(c, &e, func(s *session.Session, request transcript.Request) {
			if !c.answer(s, request, f.allow) {
				rejected.Store(true)
			}
		})
		if err != nil {
			return err
		}
		b, err := c.battles.Start(plan)
		if err != nil {
			return err
		}
		b, err = c.battles.Wait(c.ctx, b.ID)
		if rejected.Load() && !f.allow {
			c.warn("pass --allow to let the agents act")
		}
		if b.ID == "" {
			return err
		}
		f.warnOfUnasked(c, b)
		if c.ctx.Err() != nil {
			err = errors.Join(err, errors.New("the battle was cancelled"))
		} else if !slices.ContainsFunc(b.Contenders, func(c battle.Contender) bool { return c.State == battle.Done }) {
			err = errors.Join(err, errors.New("no contender finished"))
		}
		return errors.Join(c.printBattle(b), err)
	})
}

// prepare checks everything, and has the user approve each launch if an agent ran the command.
func (f *battleFlags) prepare(c *battleConsole, e *errand, asked func(*session.Session, transcript.Request)) (plan battle.Plan, err error) {
	order := battle.Order{Dir: f.dir, Message: e.assembled, Check: f.check, Asked: asked}
	for _, name := range f.loadouts {
		spec, err := c.sessions.Loadout(name)
		if err != nil {
			return plan, err
		}
		spec.Choices = f.choices(spec.Choices)
		order.Specs = append(order.Specs, spec)
	}
	if plan, err = c.battles.Prepare(c.ctx, order); err != nil {
		return plan, err
	}
	for _, spec := range plan.Specs {
		h, err := c.sessions.Catalog.Find(spec.Harness)
		if err != nil {
			return plan, err
		}
		if err := e.approve(control.Proposal{Act: control.Launch, Loadout: spec.Loadout, Harness: h.Name, Dir: plan.Dir, Check: plan.Check}, h, spec.Mode); err != nil {
			return plan, err
		}
	}
	if plan.LeftOut > 0 {
		c.warn(arena.LeftOut(plan.LeftOut))
	}
	return plan, nil
}

func (f *battleFlags) warnOfUnasked(c *battleConsole, b battle.Battle) {
	for _, contender := range b.Contenders {
		if contender.Session == "" || f.allow {
			continue
		}
		s, err := c.sessions.Open(contender.Session)
		if err != nil {
			continue
		}
		c.warnIfUnasked(s.Status())
	}
}

// battleConsole is a command at work on battles.
type battleConsole struct {
	*sessionConsole
	battles *battle.Battles
}

func (c *console) withBattles(action func(*battleConsole) error) error {
	return c.withSessions(func(c *sessionConsole) error {
		battles := battle.New(assist.New(c.sessions))
		defer battles.Close()
		return action(&battleConsole{c, battles})
	})
}
