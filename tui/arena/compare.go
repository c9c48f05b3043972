package arena

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/crew/battle"
	"battlelab/acp/crew/worktree"
	"battlelab/tui/changes"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/list"
)

var (
	previous   = keys.Declare("battle.previous", "Select the contender to the left", "left", "shift+tab")
	next       = keys.Declare("battle.next", "Select the contender to the right", "right", "tab").Hint("next")
	keep       = keys.Declare("battle.keep", "Keep the contender as the winner, and merge its work", "w").Hint("keep winner")
	openDiff   = keys.Declare("battle.diff", "Open the contender's whole diff", "d").Hint("diff")
	visit      = keys.Declare("battle.visit", "Go to the contender's session", "enter").Hint("session")
	attend     = keys.Declare("battle.attend", "Go to the contender that needs you", "a").Hint("answer")
	cancel     = keys.Declare("battle.cancel", "Cancel the battle", "c").Hint("cancel")
	clearAway  = keys.Declare("battle.clear", "Remove the battle's worktrees", "x").Hint("remove")
	scrollUp   = keys.Declare("battle.scroll_up", "Scroll the answers up", "up")
	scrollDown = keys.Declare("battle.scroll_down", "Scroll the answers down", "down")
	pageUp     = keys.Declare("battle.page_up", "Scroll the answers up a page", "pgup")
	pageDown   = keys.Declare("battle.page_down", "Scroll the answers down a page", "pgdown")
)

// comparison shows the contenders side by side.
type comparison struct {
	Options
	battle  battle.Battle
	message string
	columns []column
	ctx     context.Context
	stop    context.CancelFunc
	// busy says what is under way, during which the battle takes no other order.
	busy     string
	selected int
	// first is the leftmost column on screen, each is how wide a column is, and top and page are the answers' window.
	first, each, top, page int
}

func newComparison(o Options, b battle.Battle) *comparison {
	c := &comparison{Options: o, battle: b, message: o.line(b.Message), columns: make([]column, len(b.Contenders))}
	c.selected = max(slices.Index(b.Names(), b.Winner), 0)
	c.ctx, c.stop = context.WithCancel(context.Background())
	return c
}

func compare(o Options, b battle.Battle) tea.Cmd {
	c := newComparison(o, b)
	o.Host.Open(c)
	return pane.Follow(c.ctx, o.Host, pane.StreamEvery, o.Battles.Watch(b.ID).Next, c.apply)
}

func (c *comparison) apply(b battle.Battle) tea.Cmd {
	if b.Message != c.battle.Message {
		c.message = c.line(b.Message)
	}
	c.battle = b
	var cmds []tea.Cmd
	for i, contender := range b.Contenders {
		cmds = append(cmds, c.columns[i].readPatches(c.ctx, c.Sessions, contender))
	}
	return tea.Batch(cmds...)
}

// Leave implements [pane.Guard]. The battle goes on.
func (c *comparison) Leave(then func() tea.Cmd) tea.Cmd {
	c.stop()
	return then()
}

func (c *comparison) Title() string { return "Battle" }

func (c *comparison) Size() (width, height int) { return labelWidth + 100*len(c.columns), 200 }

func (c *comparison) waiting() int {
	return slices.IndexFunc(c.battle.Contenders, func(c battle.Contender) bool { return c.State == battle.NeedsYou })
}

func (c *comparison) Bindings() (bindings []keys.Binding) {
	chosen := c.battle.Contenders[c.selected]
	if i := c.waiting(); i >= 0 {
		bindings = append(bindings, attend.Do(func() tea.Cmd { return c.visit(i) }))
	}
	if c.busy == "" {
		bindings = append(bindings, keep.Do(c.keep).Unless(func() string { return c.battle.WhyNotKeep(c.selected) }))
	}
	bindings = append(bindings,
		next.Call(func() { c.move(1) }), previous.Call(func() { c.move(-1) }),
		openDiff.Do(func() tea.Cmd { return changes.Open(c.Host, c.Sessions, chosen.Dir, c.line(chosen.Name)) }).
			Unless(keys.When(chosen.Dir == "", "It has no worktree")),
		visit.Do(func() tea.Cmd { return c.visit(c.selected) }).Unless(keys.When(chosen.Session == "", "It has no session")),
	)
	if c.busy == "" && c.battle.Running() {
		bindings = append(bindings, cancel.Call(c.askToCancel))
	} else if c.busy == "" && c.battle.Worktrees() > 0 {
		bindings = append(bindings, clearAway.Call(func() { c.askToClear("") }))
	}
	return append(bindings, dialog.Closing(c.Host, c),
		scrollUp.Call(func() { c.top-- }), scrollDown.Call(func() { c.top++ }),
		pageUp.Call(func() { c.top -= c.page }), pageDown.Call(func() { c.top += c.page }))
}

func (c *comparison) move(by int) { c.selected = (c.selected + by + len(c.columns)) % len(c.columns) }

func (c *comparison) visit(i int) tea.Cmd {
	c.stop()
	c.Host.Close(c)
	c.Host.Notify("/battles leads back to the battle.")
	return c.Visit(c.battle.Contenders[i].Session)
}

// kept is a merge, and the battle after it.
type kept struct {
	merged worktree.Merged
	battle battle.Battle
}

func (c *comparison) keep() tea.Cmd {
	id, place := c.battle.ID, c.selected
	c.busy = "Merging"
	return pane.Async(func() (k kept, err error) {
		if k.merged, err = c.Battles.Keep(context.Background(), id, place); err == nil {
			k.battle, err = c.Battles.Find(context.Background(), id)
		}
		return k, err
	}, func(k kept, err error) tea.Cmd {
		switch c.busy = ""; {
		case err != nil:
			dialog.Tell(c.Host, "Keeping "+c.line(c.battle.Contenders[place].Name), c.show(err.Error()))
		case c.ctx.Err() != nil:
			c.Host.Notify(k.merged.String() + ".")
		default:
			c.battle = k.battle
			c.askToClear(k.merged.String() + ".\n\n")
		}
		return nil
	})
}

// order runs something slow on the battle.
func (c *comparison) order(doing string, work func(id string) error) tea.Cmd {
	id := c.battle.ID
	c.busy = doing
	return pane.Async(func() (struct{}, error) { return struct{}{}, work(id) }, func(_ struct{}, err error) tea.Cmd {
		if c.busy = ""; err != nil {
			dialog.Tell(c.Host, doing, c.show(err.Error()))
		}
		return nil
	})
}

func (c *comparison) askToCancel() {
	dialog.Ask(c.Host, "Cancel the battle?", "The contenders that still run are stopped. What they have done stays in their worktrees.",
		dialog.Answer{Label: "Let it run"},
		dialog.Answer{Label: "Cancel the battle", Do: func() tea.Cmd { return c.order("Cancelling", c.Battles.Cancel) }})
}

func (c *comparison) askToClear(lead string) {
	remove := func(id string) error { return c.Battles.Clear(context.Background(), id) }
	dialog.Ask(c.Host, "Remove the worktrees?", c.show(lead+Loss(c.battle)),
		dialog.Answer{Label: "Leave them"},
		dialog.Answer{Label: "Remove them", Do: func() tea.Cmd { return c.order("Removing the worktrees", remove) }})
}

func (c *comparison) Update(msg tea.Msg) tea.Cmd {
	if wheel, ok := msg.(tea.MouseWheelMsg); ok {
		c.top += 3 * list.Wheel(wheel)
	} else if mouse, ok := msg.(tea.MouseMsg); ok && pane.Clicked(msg) && c.each > 0 {
		c.selected = min(c.first+max(mouse.Mouse().X-labelWidth, 0)/(c.each+gap), len(c.columns)-1)
	}
	return nil
}
