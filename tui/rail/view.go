package rail

import (
	"fmt"

	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

const rowHeight = 2

// View implements [pane.Pane].
func (r *Rail) View(width, height int) pane.Frame {
	rows := r.Rows()
	r.lines = r.lines[:0]
	if len(rows) == 0 {
		return pane.Frame{Lines: []string{theme.Dim.Render(" No sessions yet."), " " + text.Hint(keys.NewSession.Key(), "starts one")}}
	}
	if r.selected == "" {
		r.selected = rows[0].ID
	}
	if r.reveal {
		r.scrollTo(r.index(), height)
	}
	var frame pane.Frame
	add := func(row *Row, lines ...string) {
		for _, line := range lines {
			frame.Add(text.Cut(line, width))
			r.lines = append(r.lines, row)
		}
	}
	for i := r.top; i < len(rows) && len(frame.Lines) < height; i++ {
		if r.startsGroup(i) {
			add(nil, "")
		}
		if i == r.top || r.startsGroup(i) {
			add(nil, " "+theme.Bold.Render(rows[i].ProjectName()))
		}
		add(rows[i], r.draw(rows[i], width)...)
	}
	frame.Lines = frame.Lines[:min(len(frame.Lines), height)]
	return frame
}

func (r *Rail) startsGroup(i int) bool { return i > r.top && r.rows[i].Project != r.rows[i-1].Project }

// scrollTo moves the top as little as it can to bring a row on screen.
func (r *Rail) scrollTo(row, height int) {
	r.top, r.reveal = min(r.top, row), false
	used := 1 + rowHeight
	for i := row; i > r.top; i-- {
		if used += rowHeight; r.startsGroup(i) {
			used += 2
		}
		if used > height {
			r.top = i
		}
	}
}

func (r *Rail) draw(row *Row, width int) []string {
	lead, title := " ", theme.Plain
	if row.ID == r.current {
		lead, title = theme.Accent.Render(theme.Cursor), theme.Bold
	}
	if row.ID == r.selected && r.focused {
		title += theme.Selected
	}
	context := ""
	if row.Usage.Size > 0 {
		context = theme.Dim.Render(fmt.Sprintf("%d%%", row.Usage.Percent()))
	}
	return []string{
		lead + theme.Dim.Render(row.Mark) + " " + title.Render(text.Cut(row.Title, width-5)),
		text.Spread(lead+"   "+row.Badge.String(), context, width-1),
	}
}
