// Package lesson is the dialog that shows a self-learning pass's diffs, and reverts it.
package lesson

import (
	"errors"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/crew/learning"
	"battlelab/store/lessons"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/pager"
	"battlelab/tui/widget/text"
)

var (
	revert   = keys.Declare("lesson.revert", "Revert the pass", "r").Hint("revert")
	readOn   = keys.Declare("lesson.read_on", "Scroll a pass's diffs down", "pgdown", "down", "space")
	readBack = keys.Declare("lesson.read_back", "Scroll a pass's diffs up", "pgup", "up")
)

type view struct {
	host    pane.Host
	learner *learning.Learner
	book    lessons.Book
	pass    lessons.Pass
	pager   pager.Pager
	// end is the line that follows the diffs. shown is set once it has been on screen, and so all of them have.
	end   string
	shown bool
}

// Open shows a pass, which counts as seen once the end of its diffs has been on screen.
func Open(host pane.Host, learner *learning.Learner, kit, project string, number int) tea.Cmd {
	load := func() (*view, error) {
		book, err := learner.Book(kit, project)
		if err != nil {
			return nil, err
		}
		pass, err := book.Pass(number)
		if err != nil {
			return nil, err
		}
		return &view{host: host, learner: learner, book: book, pass: *pass}, nil
	}
	return pane.Fetch(host, load, func(v *view) tea.Cmd {
		host.Open(v)
		return v.afterFrame()
	})
}

// afterFrame comes back once the dialog has been drawn, as only drawing tells how much of it fits.
func (v *view) afterFrame() tea.Cmd { return func() tea.Msg { return pane.Then(v.see) } }

func (v *view) see() tea.Cmd {
	if !v.shown || !v.pass.New() {
		return nil
	}
	v.pass.Seen = true
	number := v.pass.Number
	return pane.Attempt(v.host, func() error { return v.learner.See(v.book.Kit, v.book.Project, number) }, nil)
}

func (v *view) Title() string {
	return fmt.Sprintf("Self-learning%s%s #%d", theme.Dot, text.OneLine(v.book.Kit), v.pass.Number)
}

func (v *view) Size() (width, height int) { return 96, 40 }

func (v *view) Bindings() []keys.Binding {
	scroll := func(move func()) func() tea.Cmd {
		return func() tea.Cmd {
			move()
			return v.afterFrame()
		}
	}
	leave := func() tea.Cmd {
		v.host.Close(v)
		return v.see()
	}
	bindings := []keys.Binding{dialog.Dismiss.Do(leave), readOn.Do(scroll(v.pager.Down)), readBack.Do(scroll(v.pager.Up))}
	if v.pass.Reverted || len(v.pass.Edits) == 0 {
		return bindings
	}
	return append([]keys.Binding{revert.Call(v.confirm)}, bindings...)
}

func (v *view) confirm() {
	if !v.refuse(v.book.CanRevert(v.pass)) {
		dialog.Ask(v.host, "Revert this pass?", "Its changes are taken back for good, and those of later passes stay. Sessions that have been launched keep what they were given.",
			dialog.Answer{Label: "Keep it"}, dialog.Answer{Label: "Revert", Do: v.revert})
	}
}

// refuse says what conflicts, or what else has failed, and reports whether anything did.
func (v *view) refuse(err error) bool {
	if conflict, is := errors.AsType[*lessons.Conflict](err); is {
		dialog.Tell(v.host, "Later passes conflict", conflict.Error()+"\n\nNothing was changed. Revert those passes first.")
	} else if err != nil {
		v.host.Fail(err)
	}
	return err != nil
}

func (v *view) revert() tea.Cmd {
	kit, project, number := v.book.Kit, v.book.Project, v.pass.Number
	work := func() (struct{}, error) { return struct{}{}, v.learner.Revert(kit, project, number) }
	return v.host.Hold(pane.Async(work, func(_ struct{}, err error) tea.Cmd {
		if !v.refuse(err) {
			v.host.Close(v)
			v.host.Notify(fmt.Sprintf("Reverted %s #%d. Later launches go without it.", text.OneLine(kit), number))
		}
		return nil
	}))
}

func (v *view) Update(msg tea.Msg) tea.Cmd {
	if wheel, ok := msg.(tea.MouseWheelMsg); ok {
		v.pager.Wheel(wheel)
		return v.afterFrame()
	}
	return nil
}

func (v *view) View(width, height int) pane.Frame {
	frame := v.pager.View(width, height, readOn.Key(), func() []string { return v.draw(width) })
	v.shown = v.shown || slices.Contains(frame.Lines, v.end)
	return frame
}
