package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"battlelab/acp/crew/battle"
	"battlelab/tui/arena"
)

func battleRecordCommands() []*cobra.Command {
	var dir string
	var clearToo, yes bool
	ofProject := func(use, short string, action func(*battleConsole, []battle.Battle) error) *cobra.Command {
		cmd := &cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: onBattles(func(c *battleConsole, _ []string) error {
			battles, err := c.battles.List(dir)
			if err != nil {
				return err
			}
			return action(c, battles)
		})}
		cmd.Flags().StringVar(&dir, "dir", ".", "a directory of the project")
		return withJSON(cmd)
	}
	one := func(use, short string, count int, action func(*battleConsole, battle.Battle, []string) error) *cobra.Command {
		return &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(count), RunE: onBattles(func(c *battleConsole, args []string) error {
			b, err := c.battles.Find(c.ctx, args[0])
			if err != nil {
				return err
			}
			return action(c, b, args[1:])
		})}
	}
	show := one("show B", "Print a battle's comparison; B is its id or a unique prefix", 1,
		func(c *battleConsole, b battle.Battle, _ []string) error { return c.printBattle(b) })
	keep := one("keep B CONTENDER", "Merge a contender's work and score it as the winner", 2,
		func(c *battleConsole, b battle.Battle, args []string) error { return c.keep(b, args[0], clearToo) })
	keep.Flags().BoolVar(&clearToo, "clear", false, "then remove the worktrees, with the losers' work")
	clearAway := one("clear B", "Remove a battle's worktrees, with the work that is not merged", 1,
		func(c *battleConsole, b battle.Battle, _ []string) error { return c.clear(b, yes) })
	clearAway.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return []*cobra.Command{
		ofProject("list", "List the project's battles, the latest first", (*battleConsole).list),
		ofProject("scores", "Print which loadouts win in the project", (*battleConsole).scores),
		withJSON(show), withJSON(keep), clearAway,
	}
}

func onBattles(action func(*battleConsole, []string) error) func(*cobra.Command, []string) error {
	return onConsole(func(c *console, args []string) error {
		return c.withBattles(func(c *battleConsole) error { return action(c, args) })
	})
}

func (c *battleConsole) printBattle(b battle.Battle) error {
	if c.asJSON {
		return maskedJSON(c.console, named(b))
	}
	table := [][]string{append([]string{"Battle " + b.ID}, b.Names()...)}
	for _, row := range arena.Rows(b) {
		cells := []string{row.Label}
		for _, cell := range row.Cells {
			cells = append(cells, cell.Text)
		}
		table = append(table, cells)
	}
	err := c.printTable(table)
	for _, contender := range b.Contenders {
		if said := strings.TrimSpace(contender.Problem + "\n" + contender.Answer); said != "" {
			err = errors.Join(err, c.printf("\n%s:\n%s\n", contender.Name, said))
		}
	}
	if b.Winner == "" && b.Worktrees() > 0 {
		c.warn("to merge the winner: battlelab battle keep " + b.ID + " CONTENDER")
	}
	return err
}

// namedBattle has a name, as every listed object does.
type namedBattle struct {
	Name string `json:"name"`
	battle.Battle
}

func named(b battle.Battle) namedBattle { return namedBattle{strings.Join(b.Names(), ", "), b} }

func (c *battleConsole) list(battles []battle.Battle) error {
	var listed []namedBattle
	table := [][]string{{"ID", "STARTED", "STANDING", "MESSAGE", "CONTENDERS"}}
	for _, b := range battles {
		listed = append(listed, named(b))
		table = append(table, []string{b.ID, localMinute(b.Started), b.Standing(), b.Message, named(b).Name})
	}
	if c.asJSON {
		return maskedJSON(c.console, listed)
	}
	return c.printTable(table)
}

type listedScore struct {
	ID string `json:"id"`
	battle.Score
}

func (c *battleConsole) scores(battles []battle.Battle) error {
	var listed []listedScore
	table := [][]string{{"LOADOUT", "WINS", "BATTLES"}}
	for _, score := range battle.Scoreboard(battles) {
		listed = append(listed, listedScore{score.Name, score})
		table = append(table, []string{score.Name, strconv.Itoa(score.Wins), strconv.Itoa(score.Battles)})
	}
	if c.asJSON {
		return maskedJSON(c.console, listed)
	}
	return c.printTable(table)
}

var errUsersChoice = errors.New("only the user decides a battle; ask them to open /battles")

func (c *battleConsole) keep(b battle.Battle, name string, clearToo bool) error {
	if c.caller.Session != "" {
		return errUsersChoice
	}
	place, err := b.Contender(name)
	if err != nil {
		return err
	}
	merged, err := c.battles.Keep(c.ctx, b.ID, place)
	if err != nil {
		return err
	}
	if c.asJSON {
		err = maskedJSON(c.console, merged)
	} else {
		err = c.printf("%s\n", merged)
	}
	if clearToo {
		return errors.Join(err, c.battles.Clear(c.ctx, b.ID))
	}
	c.warn("to remove the worktrees: battlelab battle clear " + b.ID)
	return err
}

func (c *battleConsole) clear(b battle.Battle, yes bool) error {
	if c.caller.Session != "" {
		return errUsersChoice
	}
	if !yes && b.Worktrees() > 0 {
		if c.warn(arena.Loss(b)); !onTerminal() || !c.confirm(fmt.Sprintf("Remove the worktrees of battle %s?", b.ID)) {
			return errors.New("nothing was removed; --yes removes them without asking")
		}
	}
	return c.battles.Clear(c.ctx, b.ID)
}
