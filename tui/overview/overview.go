// Package overview draws a session's figures and its plan.
package overview

import (
	"fmt"
	"strings"

	"battlelab/acp/session"
	"battlelab/store/transcript"
	"battlelab/tui/badge"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

const labelWidth = 11

var unknown = theme.Dim.Render("not reported")

// View draws the Overview of a session whose directory is shown as dir.
func View(status session.Status, dir string, width int) []string {
	row := func(label, value string) string {
		return text.Cut(text.Fit(theme.Dim.Render(label), labelWidth)+value, width)
	}
	lines := []string{row("Context", gauge(status.Usage, width-labelWidth))}
	if usage := status.Usage; usage.Size > 0 {
		lines = append(lines, row("", theme.Dim.Render(text.Tokens(usage.Used)+" of "+text.Tokens(usage.Size))))
	}
	lines = append(lines,
		row("Last turn", lastTurn(status.LastTurn)),
		row("Cost", cost(status.Usage.Cost)),
		"",
		row("Harness", status.Harness.Name),
		row("Directory", text.CutStart(dir, width-labelWidth)),
		row("Session", status.ID),
	)
	if len(status.Plan) > 0 {
		lines = append(lines, "", theme.Bold.Render("Plan"))
	}
	for _, step := range status.Plan {
		lead := badge.Progress(step.Status) + " "
		for _, line := range text.Wrap(step.Text, width-2, theme.Plain) {
			lines, lead = append(lines, lead+line), "  "
		}
	}
	return lines
}

func gauge(usage transcript.Usage, width int) string {
	if usage.Size <= 0 {
		if usage.Used > 0 {
			return text.Tokens(usage.Used) + " tokens"
		}
		return unknown
	}
	cells, style := min(max(width-5, 0), 12), theme.Accent
	if usage.Percent() >= 80 {
		style = theme.Warn
	}
	full := (cells*usage.Percent() + 50) / 100
	return style.Render(strings.Repeat("▓", full)) + theme.Dim.Render(strings.Repeat("░", cells-full)) + fmt.Sprintf(" %d%%", usage.Percent())
}

func lastTurn(end *transcript.TurnEnd) string {
	switch {
	case end == nil:
		return theme.Dim.Render("none yet")
	case end.Tokens > 0:
		return text.Join(text.Duration(end.Took), text.Tokens(end.Tokens)+" tokens")
	}
	return text.Duration(end.Took)
}

func cost(cost *transcript.Cost) string {
	switch {
	case cost == nil:
		return unknown
	case cost.Currency == "USD":
		return fmt.Sprintf("$%.2f", cost.Amount)
	}
	return fmt.Sprintf("%.2f %s", cost.Amount, cost.Currency)
}
