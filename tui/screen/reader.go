package screen

import (
	"fmt"
	"regexp"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/editor"
	"battlelab/tui/widget/text"
)

var (
	lineUp   = keys.Declare("scrollback.up", "Go up a line", "up", "k")
	lineDown = keys.Declare("scrollback.down", "Go down a line", "down", "j")
	pageUp   = keys.Declare("scrollback.page_up", "Go up a page", "pgup", "ctrl+b")
	pageDown = keys.Declare("scrollback.page_down", "Go down a page", "pgdown", "ctrl+f")
	toStart  = keys.Declare("scrollback.start", "Go to the first line", "home", "g")
	toEnd    = keys.Declare("scrollback.end", "Go to the last line", "end", "G")
	find     = keys.Declare("scrollback.search", "Search the scrollback", "/").Hint("search")
	accept   = keys.Declare("scrollback.accept", "Stop typing the search", "enter", "esc").Hint("browse")
	hitAbove = keys.Declare("scrollback.next_hit", "Go to the match above", "n").Hint("next")
	hitBelow = keys.Declare("scrollback.previous_hit", "Go to the match below", "N")
	mark     = keys.Declare("scrollback.mark", "Start or drop a selection of lines", "v", "space").Hint("select")
	copyOut  = keys.Declare("scrollback.copy", "Copy the line or the selection", "y").Hint("copy")
	leave    = keys.Declare("scrollback.close", "Leave the scrollback", "esc", "q", "ctrl+c").Hint("back")
)

// reader is the scrollback as it was when the user opened it, as plain text.
type reader struct {
	host  pane.Host
	close func()
	lines []string
	// at is the current line, and bottom the last one on screen. anchor is where a selection began, or negative.
	at, bottom, anchor int
	// rows has the line that each row of the last frame belongs to.
	rows []int

	query   *editor.Editor
	pattern *regexp.Regexp
	typing  bool
	// origin is where the search began, and missed is set when it has no match.
	origin int
	missed bool
}

func newReader(host pane.Host, all string, close func()) *reader {
	lines := strings.Split(strings.TrimRight(all, " \n"), "\n")
	return &reader{host: host, close: close, lines: lines, at: len(lines) - 1, bottom: len(lines) - 1, anchor: -1}
}

func (r *reader) Bindings() []keys.Binding {
	if r.typing {
		return []keys.Binding{accept.Call(func() { r.typing = false })}
	}
	by := func(n int) func() { return func() { r.goTo(r.at + n) } }
	unsearched := keys.When(r.pattern == nil, "Search first: "+find.Key())
	return []keys.Binding{
		leave.Call(r.close), find.Call(r.startSearch),
		hitAbove.Call(func() { r.seek(r.at-1, -1) }).Unless(unsearched),
		hitBelow.Call(func() { r.seek(r.at+1, 1) }).Unless(unsearched),
		mark.Call(r.toggleSelection), copyOut.Do(r.copy),
		lineUp.Call(by(-1)), lineDown.Call(by(1)), pageUp.Call(by(-r.page())), pageDown.Call(by(r.page())),
		toStart.Call(by(-len(r.lines))), toEnd.Call(by(len(r.lines))),
	}
}

// page is the number of lines on screen.
func (r *reader) page() int {
	if len(r.rows) == 0 {
		return 1
	}
	return r.rows[len(r.rows)-1] - r.rows[0] + 1
}

func (r *reader) goTo(line int) { r.at = max(min(line, len(r.lines)-1), 0) }

func (r *reader) toggleSelection() {
	if r.anchor < 0 {
		r.anchor = r.at
	} else {
		r.anchor = -1
	}
}

func (r *reader) selection() (first, last int) {
	if r.anchor < 0 {
		return r.at, r.at
	}
	return min(r.anchor, r.at), max(r.anchor, r.at)
}

func (r *reader) copy() tea.Cmd {
	first, last := r.selection()
	r.anchor = -1
	return r.host.Copy(strings.Join(r.lines[first:last+1], "\n"))
}

func (r *reader) startSearch() {
	r.query = editor.New(editor.Options{SingleLine: true, Placeholder: "Search the scrollback", Limit: 200})
	r.typing, r.origin, r.pattern, r.missed = true, r.at, nil, false
}

// seek goes to the nearest match in a direction, wrapping round at the ends.
func (r *reader) seek(from, step int) {
	n := len(r.lines)
	for i := range n {
		if line := (from + i*step + n) % n; r.pattern.MatchString(r.lines[line]) {
			r.at, r.missed = line, false
			return
		}
	}
	r.missed = true
}

func (r *reader) Update(msg tea.Msg) tea.Cmd {
	if mouse, ok := msg.(tea.MouseMsg); ok {
		return r.mouse(mouse)
	}
	if !r.typing {
		return nil
	}
	cmd := r.query.Update(msg)
	if r.at, r.pattern, r.missed = r.origin, nil, false; !r.query.Empty() {
		r.pattern = regexp.MustCompile("(?i)" + regexp.QuoteMeta(strings.ToValidUTF8(r.query.Text(), "")))
		r.seek(r.origin, -1)
	}
	return cmd
}

func (r *reader) mouse(msg tea.MouseMsg) tea.Cmd {
	if len(r.rows) == 0 {
		return nil
	}
	line := r.rows[max(min(msg.Mouse().Y, len(r.rows)-1), 0)]
	switch msg.(type) {
	case tea.MouseWheelMsg:
		by := -notches(msg) * wheelLines
		r.bottom += by
		r.goTo(r.at + by)
	case tea.MouseClickMsg:
		r.at, r.anchor = line, -1
	case tea.MouseMotionMsg:
		if r.anchor < 0 {
			r.anchor = r.at
		}
		r.at = line
	case tea.MouseReleaseMsg:
		if r.anchor >= 0 {
			return r.copy()
		}
	}
	return nil
}

func (r *reader) View(width, height int) pane.Frame {
	room := max(height-1, 1)
	r.scroll(width, room)
	top := r.bottom
	for used := 0; top >= 0 && used < room; top-- {
		used += len(text.Break(r.lines[top], width, theme.Plain))
	}
	var frame pane.Frame
	r.rows = r.rows[:0]
	for line := top + 1; line <= r.bottom; line++ {
		for _, row := range r.draw(line, width) {
			frame.Add(row)
			r.rows = append(r.rows, line)
		}
	}
	cut := max(len(frame.Lines)-room, 0)
	frame.Lines, r.rows = frame.Lines[cut:], r.rows[cut:]
	frame = frame.Sized(room)
	frame.Stack(r.status(width), "", 0)
	return frame.Sized(height)
}

// scroll moves the bottom as little as will keep the current line on screen, and the screen full.
func (r *reader) scroll(width, room int) {
	lastFrom := func(line int) int {
		for used := 0; line < len(r.lines); line++ {
			if used += len(text.Break(r.lines[line], width, theme.Plain)); used > room {
				break
			}
		}
		return line - 1
	}
	r.bottom = max(min(r.bottom, lastFrom(r.at)), r.at, lastFrom(0))
}

func (r *reader) draw(line, width int) []string {
	rows := text.Break(r.lines[line], width, theme.Plain)
	first, last := r.selection()
	for i, row := range rows {
		switch {
		case line >= first && line <= last:
			rows[i] = theme.Selected.Render(text.Fit(row, width))
		case r.pattern != nil:
			rows[i] = r.pattern.ReplaceAllStringFunc(row, (theme.Warn + theme.Underline).Render)
		}
	}
	return rows
}

func (r *reader) status(width int) (frame pane.Frame) {
	place := theme.Dim.Render(fmt.Sprintf("line %d of %d", r.at+1, len(r.lines)))
	if r.missed {
		place = theme.Warn.Render("no match")
	}
	if !r.typing {
		frame.Add(text.Rule(theme.Accent.Render("Scrollback"), place, width, theme.Dim))
		return frame
	}
	frame.Stack(r.query.View(max(width-text.Width(place)-3, 1), 1).Sized(1), theme.Accent.Render("/")+" ", 2)
	frame.Lines[0] = text.Spread(frame.Lines[0], place, width)
	return frame
}
