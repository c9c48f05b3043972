package arena

import (
	"fmt"
	"strings"
	"time"

	"battlelab/acp/crew/battle"
	"battlelab/tui/overview"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

// Cell is plain text, and the style that a screen gives it.
type Cell struct {
	Text  string
	Style theme.Style
}

// Row is one measure, with a cell for each contender.
type Row struct {
	Label string
	Cells []Cell
}

var (
	unknown = Cell{"unknown", theme.Dim}
	states  = map[battle.State]Cell{
		battle.Starting:    {theme.Ellipsis, theme.Dim},
		battle.Working:     {theme.Running, theme.Accent},
		battle.NeedsYou:    {theme.NeedsYou, theme.Warn + theme.Bold},
		battle.Checking:    {theme.Running, theme.Accent},
		battle.Done:        {theme.Done, theme.Plain},
		battle.Failed:      {theme.Failed, theme.Bad},
		battle.Cancelled:   {theme.Stopped, theme.Dim},
		battle.Interrupted: {theme.Stopped, theme.Warn},
	}
)

// Rows is the comparison's table, for the screen and the command alike.
func Rows(b battle.Battle) (rows []Row) {
	add := func(label string, cell func(battle.Contender) Cell) {
		row := Row{Label: label}
		for _, c := range b.Contenders {
			made := cell(c)
			if made == unknown && c.State.Running() {
				made.Text = theme.Ellipsis
			}
			row.Cells = append(row.Cells, made)
		}
		rows = append(rows, row)
	}
	add("State", func(c battle.Contender) Cell {
		if c.Name == b.Winner {
			return Cell{"★ winner", theme.Good + theme.Bold}
		}
		return Cell{states[c.State].Text + " " + string(c.State), states[c.State].Style}
	})
	if b.Check != "" {
		add("Check", verdict)
	}
	add("Diff", changed)
	add("Time", func(c battle.Contender) Cell {
		return figure(c.Seconds > 0, text.Duration(time.Duration(c.Seconds*float64(time.Second))))
	})
	add("Tokens", func(c battle.Contender) Cell { return figure(c.Tokens > 0, text.Tokens(c.Tokens)) })
	add("Cost", func(c battle.Contender) Cell { return figure(c.Cost != nil, overview.Money(c.Cost)) })
	return rows
}

func figure(known bool, written string) Cell {
	if !known {
		return unknown
	}
	return Cell{Text: written}
}

func verdict(c battle.Contender) Cell {
	switch {
	case c.Check == nil && c.State.Running():
		return unknown
	case c.Check == nil:
		return Cell{"not run", theme.Dim}
	case c.Check.Stale:
		return Cell{theme.Caution + " changed since", theme.Warn}
	case c.Check.Passed:
		return Cell{theme.Done + " passed", theme.Good}
	}
	return Cell{theme.Failed + " " + c.Check.Outcome, theme.Bad}
}

func changed(c battle.Contender) Cell {
	switch {
	case c.Diff == nil:
		return unknown
	case len(c.Diff.Files) == 0:
		return Cell{"no changes", theme.Dim}
	}
	return Cell{Text: fmt.Sprintf("%s +%d −%d", text.Count(len(c.Diff.Files), "file"), c.Diff.Added, c.Diff.Removed)}
}

// LeftOut says that the contenders lack some uncommitted files.
func LeftOut(files int) string {
	return "The contenders start from the last commit, without " + text.Count(files, "uncommitted file")
}

// Loss says what removing a battle's worktrees would lose.
func Loss(b battle.Battle) string {
	var lost []string
	for _, c := range b.Contenders {
		if c.Dir != "" && c.Name != b.Winner {
			lost = append(lost, c.Name+": "+changed(c).Text)
		}
	}
	if lost == nil {
		return "The winner's worktree and branch go, unless they have work that is not merged."
	}
	return "The worktrees and branches go, and their sessions stop. This work is lost for good:\n" + strings.Join(lost, "\n")
}
