package launch

import (
	"strings"

	"battlelab/redact"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

const (
	labelWidth   = 11
	detailHeight = 5
)

func (l *launcher) Title() string { return "New session" }

func (l *launcher) Size() (width, height int) { return 72, 18 }

func (l *launcher) View(width, height int) pane.Frame {
	var frame pane.Frame
	frame.Stack(l.dir.View(width-labelWidth, 1), text.Fit(theme.Bold.Render("Directory"), labelWidth), labelWidth)
	names := l.dir.candidates()
	if _, typed := l.dir.split(); len(names) == 1 && names[0] == typed {
		names = nil
	}
	offered := text.OneLine(redact.Clean(strings.Join(names[:min(len(names), width)], " · ")))
	frame.Add(text.Cut(text.Spaces(labelWidth)+theme.Dim.Render(offered), width))
	frame.Add(text.Cut(text.Fit(theme.Bold.Render("Harness"), labelWidth)+theme.Dim.Render("↑ ↓ choose"), width))

	l.listY = len(frame.Lines)
	frame.Add(l.list.View(width, height-l.listY-detailHeight-1, l.row)...)
	frame.Add("")
	frame.Add(detail(l.selected(), width)...)
	return frame.Sized(height)
}

func (l *launcher) row(i, width int, selected bool) string {
	o, name := l.offers[i], theme.Plain
	var state string
	switch {
	case o.checking:
		state = theme.Dim.Render("checking…")
	case o.notReady().Absent:
		name, state = theme.Dim, theme.Dim.Render("not installed")
	case o.problem != nil:
		state = theme.Bad.Render(theme.Failed + " not ready")
	case o.report.Unasked:
		state = theme.Warn.Render(theme.Caution + " acts without asking")
	case o.checked:
		state = theme.Good.Render(theme.Done + " ready")
	default:
		state = theme.Dim.Render("installed")
	}
	if selected {
		name = theme.Bold
	}
	left := theme.Dim.Render(o.Mark) + " " + name.Render(o.Name)
	if o.Tested == "" && !o.Custom {
		left += theme.Dim.Render("  untested")
	}
	return text.Spread(left, state, width)
}

func detail(o *offer, width int) []string {
	switch problem := o.notReady(); {
	case o.checking:
		return text.Wrap("Checking its version, sign-in and starting mode…", width, theme.Dim)
	case problem.Reason != "":
		return append(text.Wrap(problem.Reason+". "+problem.Advice, width, theme.Plain), text.Wrap(problem.Command, width, theme.Accent)...)
	case o.problem != nil:
		return text.Wrap(o.problem.Error(), width, theme.Bad)
	case o.report.Unasked:
		return text.Wrap(o.report.String(), width, theme.Warn)
	}
	return text.Wrap(o.report.String(), width, theme.Plain)
}
