package missions

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/crew/mission"
	"battlelab/tui/pane"
	"battlelab/tui/tab"
	"battlelab/tui/theme"
	"battlelab/tui/widget/list"
	"battlelab/tui/widget/text"
)

func (p *Page) line(outside string) string {
	return text.OneLine(p.Assistant.Sessions.Redactor.Text(outside))
}

func (p *Page) place(dir string) string { return p.line(p.Assistant.Sessions.Paths.Abbreviate(dir)) }

// View implements [pane.Pane].
func (p *Page) View(width, height int) (frame pane.Frame) {
	p.zones.Reset()
	switch {
	case p.writing != nil:
		frame.Add(text.Cut(" "+theme.Bold.Render(p.writing.title()), width), "")
		width = min(width-2, 110)
		p.zones.Add(1, 2, width, height-2, p.writing.Update)
		frame.Stack(p.writing.View(width, height-2), " ", 1)
	case p.problem != nil:
		frame = pane.Centred(width, height, text.Wrap(theme.Failed+" "+p.line(p.problem.Error()), width-4, theme.Bad)...)
	case p.read == 0:
	case len(p.all) == 0:
		frame = pane.Centred(width, height, theme.Bold.Render("No missions yet"), "",
			"A mission keeps an agent going until its objectives are met.", "", text.Hint(create.Key(), "starts one"))
	default:
		left := min(width/3, 44)
		frame = p.drawList(left, height).Sized(height).Beside(left, p.drawDetail(left+1, width-left-1, height).Sized(height))
	}
	return frame
}

func mark(m mission.Mission) (string, theme.Style) {
	switch {
	case m.Paused:
		return theme.Detached, theme.Warn
	case m.NeedsYou, m.State == mission.Review:
		return theme.NeedsYou, theme.Warn
	case m.State == mission.Running:
		return theme.Running, theme.Accent
	case m.State == mission.Done:
		return theme.Done, theme.Good
	case m.State == mission.Failed:
		return theme.Failed, theme.Bad
	case m.State == mission.Abandoned:
		return theme.Stopped, theme.Dim
	}
	return theme.Waiting, theme.Dim
}

// drawList has a heading above the missions of each state.
func (p *Page) drawList(width, height int) (frame pane.Frame) {
	var rows []int // a heading is the complement of the index that follows it
	for i, m := range p.all {
		if i == 0 || p.all[i-1].State != m.State {
			rows = append(rows, ^i)
		}
		rows = append(rows, i)
	}
	top := max(min(slices.Index(rows, p.list.Selected())-height/2, len(rows)-height), 0)
	rows = rows[top:min(top+height, len(rows))]
	p.zones.Add(0, 0, width, height, func(msg tea.Msg) tea.Cmd {
		switch msg := msg.(type) {
		case tea.MouseWheelMsg:
			p.list.Select(p.list.Selected() + list.Wheel(msg))
		case tea.MouseClickMsg:
			if msg.Y < len(rows) && rows[msg.Y] >= 0 {
				p.list.Select(rows[msg.Y])
			}
		}
		return nil
	})
	for _, i := range rows {
		if i < 0 {
			frame.Add(" " + theme.Dim.Render(string(p.all[^i].State)))
			continue
		}
		m, held := p.all[i], ""
		if len(m.Objectives) > 0 {
			held = theme.Dim.Render(fmt.Sprintf("%d/%d", m.Held(), len(m.Objectives)))
		}
		sign, style := mark(m)
		frame.Add(text.Spread(list.Mark(i == p.list.Selected())+style.Render(sign)+" "+m.Name(), held, width-1))
	}
	return frame
}

func (p *Page) drawDetail(x, width, height int) (frame pane.Frame) {
	m := p.selected()
	if m.ID != p.detailOf {
		p.detailOf, p.detailWidth, p.scroll = m.ID, 0, tab.Scroll{}
	}
	if p.detailWidth != width {
		p.detail, p.detailWidth = p.describe(m, width-2), width
	}
	p.zones.Add(x, 0, width, height, func(msg tea.Msg) tea.Cmd {
		p.scroll.Wheel(msg)
		return nil
	})
	frame.Stack(pane.Frame{Lines: p.scroll.Window(p.detail, height-1)}, " ", 1)
	if !p.scroll.AtEnd() {
		frame.Add(text.Cut(" "+text.Hint(scrollDown.Key(), "shows more"), width))
	}
	return frame
}
