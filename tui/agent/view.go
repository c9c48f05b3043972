package agent

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/crew/supervisor"
	"battlelab/tui/badge"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

const labelWidth = 6

// View implements [pane.Pane]. The state and the controls stay put, and the rest scrolls below them.
func (p *Pane) View(width, height int) pane.Frame {
	p.zones.Reset()
	i := p.index()
	switch {
	case !p.heard:
		return pane.Frame{}
	case i < 0:
		return pane.Frame{Lines: p.scroll.Window(empty(width), height)}
	}
	v, place := p.views[i], ""
	if len(p.views) > 1 {
		place = theme.Dim.Render(fmt.Sprint(i+1, " of ", len(p.views)))
	}
	frame := pane.Frame{Lines: []string{text.Spread(theme.Bold.Render("/"+string(v.Kind))+" "+badge.Supervisor(v.State).String(), place, width)}}
	p.buttons(&frame, width)
	frame.Add("")
	if p.historyWidth != width {
		p.history, p.historyWidth = history(v, width), width
	}
	lines, room := slices.Concat(summary(v, width, time.Now()), p.history), height-len(frame.Lines)
	if len(lines) <= room || room < 2 {
		frame.Add(p.scroll.Window(lines, room)...)
		return frame.Sized(min(len(frame.Lines), height))
	}
	frame.Add(p.scroll.Window(lines, room-1)...)
	if !p.scroll.AtEnd() {
		frame.Add(theme.Dim.Render(text.Cut("↓ more", width)))
	}
	return frame
}

func (p *Pane) buttons(frame *pane.Frame, width int) {
	line := ""
	for _, control := range p.controls() {
		if control.Disabled() != "" {
			continue
		}
		label := text.Cut(text.Hint(control.Key(), control.Footer()), width)
		if line != "" && text.Width(line+label) > width {
			frame.Add(text.Fit(line, width))
			line = ""
		}
		p.zones.Add(text.Width(line), len(frame.Lines), text.Width(label), 1, pane.OnClick(func() tea.Cmd { return control.Run(p.tab.Host.Notify) }))
		if line += label; text.Width(line)+2 <= width {
			line += "  "
		}
	}
	frame.Add(line)
}

// summary is kept short, so that the newest decision is in view below it.
func summary(v supervisor.View, width int, now time.Time) []string {
	var frame pane.Frame
	field := func(label, value string, most int) {
		if value == "" {
			return
		}
		room := width - labelWidth
		lines := text.Wrap(text.OneLine(value), room, theme.Plain)
		if len(lines) > most {
			lines = append(lines[:most-1], text.Cut(lines[most-1]+" "+lines[most]+theme.Ellipsis, room))
		}
		frame.Stack(pane.Frame{Lines: lines}, theme.Dim.Render(text.Fit(label, labelWidth)), labelWidth)
	}
	if n := len(v.Decisions); n == 0 || v.Decisions[n-1].Reason != v.Reason {
		field("Now", v.Reason, 2)
	}
	field("Goal", v.Goal, 3)
	field("Until", v.Until, 2)
	left := v.Left(now)
	limits := []string{fmt.Sprint(left.Turns, " of ", text.Count(v.Limits.Turns, "turn")), text.Duration(left.Time), text.Tokens(left.Tokens) + " tokens", "cost not reported"}
	if v.TokensPartial {
		limits[2] = "at most " + limits[2]
	}
	if v.Currency != "" {
		limits[3] = fmt.Sprintf("%.2f %s", left.Cost, v.Currency)
	}
	frame.Stack(pane.Frame{Lines: flow(limits, width-labelWidth)}, theme.Dim.Render(text.Fit("Left", labelWidth)), labelWidth)
	for i, line := range frame.Lines {
		frame.Lines[i] = text.Cut(line, width)
	}
	return frame.Lines
}

// flow puts as many parts on each line as fit.
func flow(parts []string, width int) (lines []string) {
	for _, part := range parts {
		if last := len(lines) - 1; last >= 0 && text.Width(lines[last]+theme.Dot+part) <= width {
			lines[last] = text.Join(lines[last], part)
		} else {
			lines = append(lines, part)
		}
	}
	return lines
}

var actionStyles = map[supervisor.Action]theme.Style{
	supervisor.DidMeet: theme.Good, supervisor.DidFail: theme.Bad, supervisor.DidAsk: theme.Warn, supervisor.DidStop: theme.Warn,
}

// history is every decision, the newest first.
func history(v supervisor.View, width int) (lines []string) {
	lines = append(lines, "", theme.Bold.Render(text.Cut("Decisions", width)))
	for _, decision := range slices.Backward(v.Decisions) {
		at, layout := decision.At.Local(), time.TimeOnly
		if at.Format(time.DateOnly) != time.Now().Format(time.DateOnly) {
			layout = "2 Jan 15:04"
		}
		lines = append(lines, text.Cut(theme.Dim.Render(at.Format(layout))+" "+cmp.Or(actionStyles[decision.Action], theme.Accent).Render(string(decision.Action)), width))
		if decision.Reason != "" {
			for _, line := range text.Wrap(decision.Reason, width-2, theme.Plain) {
				lines = append(lines, "  "+line)
			}
		}
	}
	return lines
}

func empty(width int) []string {
	lines := text.Wrap("No supervisor yet. In the composer, type:", width, theme.Plain)
	for _, way := range [][2]string{
		{"/nohalt GOAL", "keeps the agent going until a model judges the goal met"},
		{"/nohalt --until 'COMMAND'", "until the command passes; needs no model"},
		{"/forever GOAL", "picks the next piece of work until you stop it"},
	} {
		lines = slices.Concat(lines, []string{""}, text.Wrap(way[0], width, theme.Accent), text.Wrap(way[1], width, theme.Dim))
	}
	return lines
}
