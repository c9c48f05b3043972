package rail

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/lessons"
	"battlelab/tui/keys"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

var learnNow = keys.Declare("rail.learn", "Run a self-learning pass in the project now", "ctrl+l").Hint("run now")

// PassID tells a pass from the others of its project.
type PassID struct {
	Kit    string
	Number int
}

type pass struct {
	kit string
	lessons.Pass
}

func (p pass) id() PassID { return PassID{p.kit, p.Number} }

// learning is what a Self-learning fold holds.
type learning struct {
	// passes is newest first, and index finds one in it.
	passes []pass
	index  map[PassID]int
	unseen int
}

// OnLearning says what "run now" does, and what opens a pass. It comes before [Rail.SetLearning].
func (r *Rail) OnLearning(learn func(project string) tea.Cmd, open func(project string, pass PassID) tea.Cmd) {
	r.learn, r.openPass = learn, open
}

// UnfoldLearning opens a project's Self-learning fold.
func (r *Rail) UnfoldLearning(project string) {
	if g := r.projects[project]; g != nil {
		g.learningOpen, r.arranged = true, false
	}
}

// SetLearning fills the Self-learning folds. learns says that some kit has the switch on, which gives every project one.
func (r *Rail) SetLearning(books []lessons.Book, learns bool) {
	r.learnt, r.learns, r.arranged = map[string]*learning{}, learns, false
	for _, book := range books {
		for _, p := range book.Passes {
			if r.learnt[book.Project] == nil {
				r.learnt[book.Project] = &learning{index: map[PassID]int{}}
			}
			l := r.learnt[book.Project]
			if l.passes = append(l.passes, pass{book.Kit, p}); p.New() {
				l.unseen++
			}
		}
	}
	for _, l := range r.learnt {
		slices.SortFunc(l.passes, func(a, b pass) int {
			return cmp.Or(b.At.Compare(a.At), cmp.Compare(a.kit, b.kit), cmp.Compare(b.Number, a.Number))
		})
		for i, p := range l.passes {
			l.index[p.id()] = i
		}
	}
}

var nothingLearnt learning

// learningOf is an arranged group's fold. A project that is left to the Logbook comes back only for a change that waits to be seen.
func (r *Rail) learningOf(g *group) *learning {
	l := cmp.Or(r.learnt[g.dir], &nothingLearnt)
	if r.filtered() || l.passes == nil && !r.learns || g.slots() == 0 && l.unseen == 0 && !g.learningOpen {
		return nil
	}
	return l
}

// learningSlots counts the fold's header and the passes on show.
func (g *group) learningSlots() int {
	switch {
	case g.learning == nil:
		return 0
	case g.learningOpen:
		return 1 + len(g.learning.passes)
	}
	return 1
}

func (g *group) inLearning(i int) item {
	it := item{group: g, learning: true}
	if i > 0 {
		it.pass = g.learning.passes[i-1].id()
	}
	return it
}

// learningSlotOf is the slot of a pass in the fold, or else the header's.
func (g *group) learningSlotOf(id PassID) int {
	if g.learning != nil {
		if i, found := g.learning.index[id]; found {
			return 1 + i
		}
	}
	return 0
}

func (it item) isPass() bool { return it.pass.Number > 0 }

const newMark = "new"

func (r *Rail) drawLearning(it item, width int) []string {
	lead, style := r.look(it)
	l, mark, label, after := it.group.learning, theme.Folded, "Self-learning", ""
	if it.unfolded() {
		mark = theme.Unfolded
	}
	if l.unseen > 0 {
		after = " " + theme.Accent.Render(newMark)
	}
	counted := fmt.Sprintf("%s (%d)", label, len(l.passes))
	if len(l.passes) > 0 && 3+text.Width(counted+after) <= width {
		label = counted
	}
	lines := []string{lead + theme.Dim.Render(mark) + " " + cmp.Or(style, theme.Dim).Render(label) + after}
	if it.unfolded() {
		lines = append(lines, "   "+text.Hint(learnNow.Key(), "run now"))
	}
	return lines
}

func (r *Rail) drawPass(it item, width int) []string {
	const indent = "  "
	p := it.group.learning.passes[it.group.learningSlotOf(it.pass)-1]
	lead, style := r.look(it)
	right := theme.Dim.Render(passTime(p.At.In(r.today.Location()), r.today))
	switch {
	case p.New():
		right = theme.Accent.Render(newMark)
	case p.Reverted:
		right = theme.Dim.Render("reverted")
	}
	number := " #" + strconv.Itoa(p.Number)
	name := text.Cut(text.OneLine(p.kit), max(width-len(indent+number)-text.Width(right)-3, 1)) + number
	summary := p.Summary()
	if text.Width(summary) > width-len(indent)-2 {
		summary = p.Tally()
	}
	return []string{text.Spread(lead+indent+style.Render(name), right, width-1), " " + indent + theme.Dim.Render(summary)}
}

func passTime(at, today time.Time) string {
	if dayOf(at).Equal(today) {
		return at.Format("15:04")
	}
	return at.Format("2 Jan")
}
