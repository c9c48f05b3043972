package screen

import (
	"image"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

const wheelLines = 3

func (s *Screen) mouse(msg tea.MouseMsg) tea.Cmd {
	at := msg.Mouse()
	at.X, at.Y = max(min(at.X, s.size.X-1), 0), max(min(at.Y, s.size.Y-1), 0) // a drag may leave the pane
	if s.up == 0 && s.drag == nil && !s.Ended() && s.Terminal.Mouse(asEvent(msg, at)) {
		s.feed.expectEcho()
		return nil
	}
	point := image.Pt(at.X, at.Y)
	_, released := msg.(tea.MouseReleaseMsg)
	switch d := s.drag; {
	case pane.Clicked(msg):
		s.drag = &drag{lines: pane.Frame{Lines: s.shown}.Sized(s.size.Y).Lines, from: point, to: point}
	case d == nil:
		s.wheel(notches(msg))
	case released:
		if s.drag, d.to = nil, point; d.moved() && d.text() != "" {
			return s.host.Copy(d.text())
		}
	default:
		d.to = point
	}
	return nil
}

func asEvent(msg tea.MouseMsg, at tea.Mouse) uv.MouseEvent {
	switch msg.(type) {
	case tea.MouseClickMsg:
		return uv.MouseClickEvent(at)
	case tea.MouseReleaseMsg:
		return uv.MouseReleaseEvent(at)
	case tea.MouseWheelMsg:
		return uv.MouseWheelEvent(at)
	}
	return uv.MouseMotionEvent(at)
}

// notches is 1 for the wheel turned up, -1 for down, and otherwise 0.
func notches(msg tea.Msg) int {
	wheel, _ := msg.(tea.MouseWheelMsg)
	return map[tea.MouseButton]int{tea.MouseWheelUp: 1, tea.MouseWheelDown: -1}[wheel.Button]
}

// wheel scrolls back. The alternate screen has nothing behind it, so there it presses the arrows, as terminals do.
func (s *Screen) wheel(up int) {
	if !s.alternate || up == 0 {
		s.up = min(max(s.up+up*wheelLines, 0), s.above)
		return
	}
	arrow := uv.Key{Code: uv.KeyUp}
	if up < 0 {
		arrow.Code = uv.KeyDown
	}
	for range wheelLines {
		s.Terminal.Key(arrow)
	}
}

// drag is a selection under way. It keeps the lines that it began on, so that output cannot move them.
type drag struct {
	lines    []string
	from, to image.Point
}

func (d *drag) moved() bool { return d.from != d.to }

// each visits the selected columns of each selected line.
func (d *drag) each(visit func(y, left, right int)) {
	first, last := d.from, d.to
	if last.Y < first.Y || last.Y == first.Y && last.X < first.X {
		first, last = last, first
	}
	for y := first.Y; y <= min(last.Y, len(d.lines)-1); y++ {
		left, right := 0, text.Width(d.lines[y])
		if y == last.Y {
			right = min(right, last.X+1)
		}
		if y == first.Y {
			left = min(first.X, right)
		}
		visit(y, left, right)
	}
}

func (d *drag) text() string {
	var parts []string
	d.each(func(y, left, right int) {
		parts = append(parts, strings.TrimRight(ansi.Cut(ansi.Strip(d.lines[y]), left, right), " "))
	})
	return strings.TrimRight(strings.Join(parts, "\n"), "\n")
}

func (d *drag) view() []string {
	lines := slices.Clone(d.lines)
	d.each(func(y, left, right int) {
		line := lines[y]
		lines[y] = ansi.Truncate(line, left, "") + theme.Reset + theme.Selected.Render(ansi.Cut(ansi.Strip(line), left, right)) + ansi.TruncateLeft(line, right, "")
	})
	return lines
}
