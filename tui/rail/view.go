package rail

import (
	"cmp"
	"fmt"
	"path"
	"strings"
	"time"

	"battlelab/redact"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

const (
	rowHeight  = 2
	noteHeight = 2
	pinMark    = "⚑"
)

// pill is where a row's pill starts on screen. It runs to the edge.
type pill struct {
	x, y int
	row  *Row
}

// trim is the lines that go with an item without being part of it.
type trim struct {
	// gap, project and day come before the item, and the note on older sessions after it.
	gap, project, day, note bool
}

// trimAt is an item's trim. The item on top of the screen always says where it is.
func (r *Rail) trimAt(place int, onTop bool) trim {
	it := r.at(place)
	g, i, zone := it.group, place-it.group.start, r.today.Location()
	t := trim{gap: i == 0 && !onTop, project: i == 0 || onTop, note: g.unfolded && g.older > 0 && i == g.placeOf(g.slots())-1}
	if _, slot := g.at(i); slot < len(g.kept) {
		t.day = t.project || i == g.placeOf(slot) && !it.row.day(zone).Equal(g.kept[slot-1].day(zone))
	}
	return t
}

func (r *Rail) heightAt(place int, onTop bool) int {
	it, t, height := r.at(place), r.trimAt(place, onTop), 1
	twig, inTree := it.treeRow()
	if inTree {
		height = twig.Height()
	} else if it.row != nil || it.isPass() || it.learning && it.unfolded() {
		height = rowHeight
	}
	for _, line := range []bool{t.gap, t.project, t.day, twig.Heading() != ""} {
		if line {
			height++
		}
	}
	if t.note {
		height += noteHeight
	}
	return height
}

// topFor is the earliest top that leaves all of an item on screen.
func (r *Rail) topFor(place int) int {
	for below := 0; place > 0; place-- {
		if below += r.heightAt(place, false); below+r.heightAt(place-1, true) > r.height {
			break
		}
	}
	return place
}

// window brings the top up to date, and returns the place after the last item on screen.
func (r *Rail) window() (end int) {
	if r.settle(); r.items == 0 {
		r.top = 0
		return 0
	}
	if row := r.selected.row; r.reveal && row != nil && row.tree != nil {
		r.top = max(r.top, r.topFor(min(r.cursor+len(row.tree.Rows()), r.items-1)))
	}
	if r.reveal && r.selected.learning {
		r.top = max(r.top, r.topFor(min(r.cursor+r.selected.group.learningSlots()-1, r.items-1)))
	}
	r.reveal = false
	if r.top = min(r.top, r.topFor(r.items-1)); !r.scrolled {
		r.top = max(min(r.top, r.cursor), r.topFor(r.cursor))
	}
	end = r.top
	for used := 0; end < r.items && used < r.height; end++ {
		used += r.heightAt(end, end == r.top)
	}
	return end
}

// View implements [pane.Pane].
func (r *Rail) View(width, height int) pane.Frame {
	var frame pane.Frame
	if !r.filter.Empty() {
		field := r.filter.View(max(width-len(" Filter "), 1), 1)
		frame.Stack(field.Focused(r.focused), theme.Accent.Render(" Filter "), len(" Filter "))
	}
	r.height, r.lines = height-len(frame.Lines), append(r.lines[:0], make([]item, len(frame.Lines))...)
	r.pills = r.pills[:0]
	add := func(it item, lines ...string) {
		for _, line := range lines {
			frame.Add(text.Cut(line, width))
			r.lines = append(r.lines, it)
		}
	}
	end, now := r.window(), r.options.Now()
	if r.items == 0 {
		add(item{}, r.empty()...)
	}
	for place := r.top; place < end; place++ {
		it, t := r.at(place), r.trimAt(place, place == r.top)
		if t.gap {
			add(item{}, "")
		}
		if t.project {
			add(item{}, it.group.heading(width))
		}
		if t.day {
			add(item{}, theme.Dim.Render(" "+dayName(it.row.day(now.Location()), r.today)))
		}
		switch twig, inTree := it.treeRow(); {
		case inTree:
			if heading := twig.Heading(); heading != "" {
				add(item{}, heading)
			}
			lead, style := r.look(it)
			add(it, it.row.tree.Draw(twig, lead, style, width, now)...)
		case it.row != nil:
			if it.row.below > 0 {
				r.pills = append(r.pills, pill{width - text.Width(it.row.pill()) - 2, len(frame.Lines), it.row})
			}
			add(it, r.drawRow(it, width, now)...)
		case it.isPass():
			add(it, r.drawPass(it, width)...)
		case it.learning:
			add(it, r.drawLearning(it, width)...)
		default:
			add(it, r.drawFold(it))
		}
		if t.note {
			add(item{}, theme.Dim.Render(fmt.Sprintf("   %d older", it.group.older)), theme.Dim.Render("   in the Logbook"))
		}
	}
	frame.Lines = frame.Lines[:min(len(frame.Lines), max(height, 0))]
	return frame
}

func (r *Rail) empty() []string {
	start := " " + text.Hint(keys.NewSession.Key(), "starts one")
	switch {
	case r.filtered():
		return []string{theme.Dim.Render(" Nothing matches."), " " + text.Hint(unfilter.Key(), "shows all")}
	case len(r.byID) > 0:
		return []string{theme.Dim.Render(" Older sessions are"), theme.Dim.Render(" in the Logbook."), start}
	}
	return []string{theme.Dim.Render(" No sessions yet."), start}
}

// heading is the project's own name, with the folder that it is in where another has the same.
func (g *group) heading(width int) string {
	parent, base := path.Split(g.name())
	after := ""
	if base != "" && parent != "" {
		parent = cmp.Or(strings.TrimSuffix(parent, "/"), "/")
		after = " " + theme.Dim.Render(text.CutStart(parent, max(width-text.Width(base)-4, width/2-2)))
	}
	if g.pin != unpinned {
		after += " " + theme.Accent.Render(pinMark)
	}
	return " " + theme.Bold.Render(text.Cut(cmp.Or(base, parent), width-1-text.Width(after))) + after
}

// look is the cell that leads an item, and the style of its name.
func (r *Rail) look(it item) (lead string, name theme.Style) {
	lead = " "
	if r.isCurrent(it) {
		lead, name = theme.Accent.Render(theme.Cursor), theme.Bold
	}
	if it == r.selected && r.focused {
		return theme.Accent.Render(theme.Prompt), name + theme.Selected
	}
	return lead, name
}

func (r *Rail) drawFold(it item) string {
	lead, style := r.look(it)
	mark, label := theme.Folded, "Archived"
	if it.group.unfolded {
		mark = theme.Unfolded
	}
	if n := len(it.group.archived); n > 0 {
		label = fmt.Sprintf("Archived (%d)", n)
	}
	return lead + theme.Dim.Render(mark) + " " + cmp.Or(style, theme.Dim).Render(label)
}

func (r *Rail) drawRow(it item, width int, now time.Time) []string {
	row := it.row
	lead, style := r.look(it)
	head := lead + theme.Dim.Render(row.Mark) + " " + row.Glyph + " "
	under, _ := r.look(item{row: row})
	room, pill := width-text.Width(head), row.pill()
	if pill == "" {
		head += style.Render(text.Cut(row.Title, room))
	} else {
		head = text.Spread(head+style.Render(text.Cut(row.Title, room-text.Width(pill)-2)), pill, width-1)
	}
	return []string{head, under + row.details(width-1, now)}
}

// details is a row's second line. The state always shows, and then, as room allows, the draft, the clock, the context and the branch or loadout.
func (r *Row) details(width int, now time.Time) string {
	const roomy, shortestLoadout = 27, 5
	state, indent := r.Badge.String(), 1
	if width >= roomy {
		indent = 3
	}
	indent = min(indent, width-text.Width(state))
	room := width - 1 - indent - text.Width(state)
	fit := func(part string, style theme.Style) string {
		if part == "" || text.Width(part) >= room {
			return ""
		}
		room -= 1 + text.Width(part)
		return " " + style.Render(part)
	}
	if r.asker != "" {
		return text.Cut(" "+state+" "+theme.Warn.Render(r.asker), width)
	}
	var draft, context, loadout string
	if r.draft {
		draft = fit("draft", theme.Italic+theme.Accent)
	}
	reading, _ := r.clock(now)
	clock := fit(reading, theme.Dim)
	if r.context >= 0 {
		context = fit(fmt.Sprintf("%d%%", r.context), theme.Dim)
	}
	loadout = fit(text.Cut(text.OneLine(redact.Clean(r.tag)), max(room-1, shortestLoadout)), theme.Dim)
	return text.Spaces(indent) + state + loadout + context + draft + text.Spaces(room) + clock
}
