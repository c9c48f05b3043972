package launch

import (
	"fmt"
	"strings"

	"battlelab/redact"
	"battlelab/tui/loadout"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

const (
	labelWidth   = 11
	detailHeight = 7
)

func (l *launcher) Title() string { return "New session" }

func (l *launcher) Size() (width, height int) { return 72, 20 }

func (l *launcher) View(width, height int) pane.Frame {
	var frame pane.Frame
	frame.Stack(l.dir.View(width-labelWidth, 1), text.Fit(theme.Bold.Render("Directory"), labelWidth), labelWidth)
	names := l.dir.candidates()
	if _, typed := l.dir.split(); len(names) == 1 && names[0] == typed {
		names = nil
	}
	offered := text.OneLine(redact.Clean(strings.Join(names[:min(len(names), width)], " · ")))
	frame.Add(text.Cut(text.Spaces(labelWidth)+theme.Dim.Render(offered), width))
	frame.Add(text.Cut(text.Fit(theme.Bold.Render("Route"), labelWidth)+l.routes(l.selected()), width))
	frame.Add(l.worktreeRows(width)...)
	frame.Add(text.Cut(text.Fit(theme.Bold.Render("Loadout"), labelWidth)+theme.Dim.Render("↑ ↓ choose"), width))

	l.listY = len(frame.Lines)
	frame.Add(l.list.View(width, max(height-l.listY-detailHeight-1, 3), l.row)...)
	frame.Add("")
	frame.Add(text.FirstOf(l.detail(l.selected(), width), height-len(frame.Lines), width)...)
	return frame.Sized(height)
}

// routes shows the harness's routes, which is chosen, and whether each can start.
func (l *launcher) routes(o *row) string {
	route := func(name string, command []string, chosen bool, problem error) string {
		if len(command) == 0 {
			return ""
		}
		label := theme.Dim.Render(theme.Waiting + " " + name)
		if chosen {
			label = (theme.Accent + theme.Bold).Render(theme.Running + " " + name)
		}
		if problem != nil {
			label += theme.Dim.Render(" (not ready)")
		}
		return label
	}
	hint := ""
	if o.hasBothRoutes() {
		hint = text.Hint(switchRoute.Key(), "changes")
	}
	return text.Join(route("ACP", o.ACP, !l.onTerminal(o), o.problem), route("terminal", o.Terminal, l.onTerminal(o), o.terminalProblem), hint)
}

func (l *launcher) row(i, width int, selected bool) string {
	o, name := l.rows[i], theme.Plain
	var state string
	switch {
	case o.flaw != nil:
		state = theme.Bad.Render(theme.Failed + " not ready")
	case o.checking:
		state = theme.Dim.Render("checking…")
	case o.absent():
		name, state = theme.Dim, theme.Dim.Render("not installed")
	case l.onTerminal(o) && o.terminalProblem == nil:
		state = theme.Good.Render(theme.Done + " ready")
	case o.problem != nil && o.terminalProblem == nil:
		state = theme.Warn.Render("terminal only")
	case l.problem(o) != nil:
		state = theme.Bad.Render(theme.Failed + " not ready")
	case o.unasked():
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
	if o.isLoadout() {
		left = theme.Dim.Render(l.show(o.Mark)) + " " + name.Render(l.show(o.spec.Loadout)) + theme.Dim.Render("  "+l.show(o.Name))
	} else if o.Tested == "" && !o.Custom && len(o.ACP) > 0 {
		left += theme.Dim.Render("  untested")
	}
	return text.Spread(left, state, width)
}

func (l *launcher) show(raw string) string { return text.OneLine(l.Sessions.Redactor.Text(raw)) }

// unasked goes by the mode that a loadout names, if it does.
func (r *row) unasked() bool {
	if r.spec.Mode != "" && !r.AsksBySetting() {
		return r.Unasked(r.spec.Mode)
	}
	return r.report.Unasked
}

// detail says whether a row is ready, and what it applies.
func (l *launcher) detail(r *row, width int) (lines []string) {
	wrong := func(err error) []string {
		return text.Wrap(theme.Failed+" "+l.Sessions.Redactor.Text(err.Error()), width, theme.Bad)
	}
	if r.flaw != nil {
		return wrong(r.flaw)
	}
	lines = l.readiness(r, width)
	if l.mistake != nil {
		lines = append(lines, wrong(fmt.Errorf("no loadouts are listed: %w", l.mistake))...)
	}
	for _, warning := range r.applies.Warnings {
		lines = append(lines, text.Wrap(theme.Caution+" "+l.Sessions.Redactor.Text(warning), width, theme.Warn)...)
	}
	for _, line := range loadout.Applied(r.spec, r.applies) {
		lines = append(lines, text.Cut(text.Fit(theme.Dim.Render(line.Label), labelWidth)+l.show(line.Text), width))
	}
	return lines
}

func (l *launcher) readiness(o *row, width int) []string {
	report := o.report
	if o.spec.Mode != "" {
		report.Mode, report.Unasked = l.show(o.spec.Mode), o.unasked()
	}
	switch problem := notReady(l.problem(o)); {
	case o.checking:
		return text.Wrap("Checking its version, sign-in and starting mode…", width, theme.Dim)
	case problem.Reason != "":
		lines := append(text.Wrap(problem.Reason+". "+problem.Advice, width, theme.Plain), text.Wrap(problem.Command, width, theme.Accent)...)
		if !l.onTerminal(o) && o.terminalProblem == nil {
			lines = append(lines, text.Wrap("Or press "+switchRoute.Key()+" to use its own interface, which is ready.", width, theme.Plain)...)
		}
		return lines
	case l.problem(o) != nil:
		return text.Wrap(l.problem(o).Error(), width, theme.Bad)
	case l.onTerminal(o) && o.isLoadout():
		return text.Wrap("Runs in a terminal pane, with its own interface.", width, theme.Plain)
	case l.onTerminal(o):
		return text.Wrap("Runs in a terminal pane, with its own interface and its own settings.", width, theme.Plain)
	case o.untried:
		return text.Wrap("Installed. It is checked as it starts, with these variables.", width, theme.Plain)
	case report.Unasked:
		return text.Wrap(report.String(), width, theme.Warn)
	}
	return text.Wrap(report.String(), width, theme.Plain)
}
