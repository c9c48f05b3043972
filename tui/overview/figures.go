package overview

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"battlelab/acp/session"
	"battlelab/store/transcript"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

// nearlyFull is the percentage from which a gauge or a limit warns.
const nearlyFull = 80

var (
	unreported = theme.Dim.Render("not reported")
	bars       = []rune("▁▂▃▄▅▆▇█")
)

func (c *card) context(usage transcript.Usage, byTurn []int) {
	switch {
	case usage.Used <= 0:
		c.row("Context", unreported)
	case usage.Size <= 0:
		c.row("Context", tokens(usage.Used))
	default:
		c.row("Context", gauge(usage.Percent(), c.room()))
		c.row("", theme.Dim.Render(text.Tokens(usage.Used)+" of "+text.Tokens(usage.Size)))
	}
	c.row("By turn", chart(byTurn[max(len(byTurn)-c.room(), 0):]))
}

func gauge(percent, width int) string {
	cells, style := min(max(width-5, 0), 14), theme.Accent
	if percent >= nearlyFull {
		style = theme.Warn
	}
	full := (cells*percent + 50) / 100
	return style.Render(strings.Repeat("▓", full)) + theme.Dim.Render(strings.Repeat("░", cells-full)) + fmt.Sprintf(" %d%%", percent)
}

// chart has a bar for each turn, scaled to the highest, and a dot where the context is unknown.
func chart(contexts []int) string {
	if len(contexts) < 2 || slices.Max(contexts) <= 0 {
		return ""
	}
	highest := float64(slices.Max(contexts))
	var line strings.Builder
	for _, used := range contexts {
		if used <= 0 {
			line.WriteRune('·')
		} else {
			line.WriteRune(bars[int(float64(used)/highest*float64(len(bars)-1))])
		}
	}
	return theme.Accent.Render(line.String())
}

func (c *card) lastTurn(status session.Status) {
	switch end := status.LastTurn; {
	case end != nil:
		c.row("Last turn", text.Duration(end.Took), Money(status.Figures.LastCost), tokens(end.Tokens))
	case status.Figures.Turns() > 0:
		c.row("Last turn", theme.Dim.Render("before reopening"))
	default:
		c.row("Last turn", theme.Dim.Render("none yet"))
	}
}

func (c *card) totals(status session.Status) {
	f := status.Figures
	if f.Turns() > 0 {
		c.row("Totals", text.Count(f.Turns(), "turn"))
	}
	if f.Watched != f.Turns() {
		c.add(theme.Dim.Render(fmt.Sprintf("  %d since reopening", f.Watched)))
	}
	if f.Watched > 0 {
		c.row("  Tokens", sum(strings.TrimSuffix(tokens(f.Tokens), " tokens"), f.TokensPartial, unreported))
	}
	if worked := f.Working(c.now); !f.WorkingSince.IsZero() {
		c.row("  Working", text.Duration(worked.Truncate(time.Second)))
	} else if worked > 0 {
		c.row("  Working", text.Duration(worked))
	}
	total, missing := status.Usage.Cost, unreported
	if total != nil {
		missing = theme.Dim.Render("unknown")
	}
	if f.Watched > 0 {
		c.row("  Cost", sum(Money(f.Cost), f.CostPartial, missing))
	}
	if f.Watched != f.Turns() && total != nil && total.Amount > 0 && (f.Cost == nil || total.Amount > f.Cost.Amount) {
		c.row("All runs", Money(total))
	}
}

// sum writes an amount that may lack a part, or be missing altogether.
func sum(amount string, partial bool, missing string) string {
	if partial && amount != "" {
		return theme.Dim.Render("at least ") + amount
	}
	return cmp.Or(amount, missing)
}

func tokens(n int) string {
	if n <= 0 {
		return ""
	}
	return text.Tokens(n) + " tokens"
}

// Money writes a cost, or "" for an unknown one.
func Money(cost *transcript.Cost) string {
	if cost == nil {
		return ""
	}
	digits := 2
	if cost.Amount > 0 && cost.Amount < 0.01 {
		digits = 4
	}
	amount := strconv.FormatFloat(cost.Amount, 'f', digits, 64)
	if cost.Currency == "USD" {
		return "$" + amount
	}
	return amount + " " + cost.Currency
}

func (c *card) limits(limits transcript.Limits) {
	pool, begun := "", false
	for _, limit := range limits {
		reading := limitReading(limit)
		// A limit that has been reset says nothing about the time since.
		if reading == "" || !limit.Resets.IsZero() && limit.Resets.Before(c.now) {
			continue
		}
		if !begun {
			c.add("")
		}
		if !begun || limit.Pool != pool {
			c.add(theme.Bold.Render("Limits") + "  " + theme.Dim.Render(limit.Pool))
		}
		pool, begun = limit.Pool, true
		c.add(text.Spread(theme.Dim.Render(strings.TrimSuffix(limit.Name, " limit")), " "+reading+c.until(limit.Resets), min(c.width, 40)))
	}
}

func limitReading(limit transcript.Limit) string {
	switch {
	case limit.Reached:
		return theme.Bad.Render("used up")
	case limit.Percent != nil && *limit.Percent >= nearlyFull:
		return theme.Warn.Render(fmt.Sprintf("%.0f%%", *limit.Percent))
	case limit.Percent != nil:
		return fmt.Sprintf("%.0f%%", *limit.Percent)
	case limit.Remaining != nil:
		return strings.TrimSpace(fmt.Sprintf("%.6g %s", *limit.Remaining, limit.Unit)) + " left"
	}
	return ""
}

// until names the moment of a reset, which unlike a countdown needs no redrawing.
func (c *card) until(resets time.Time) string {
	if resets.IsZero() {
		return ""
	}
	layout := "2 Jan"
	if resets.Sub(c.now) < 24*time.Hour {
		layout = "15:04"
	}
	return theme.Dim.Render(" until " + resets.Local().Format(layout))
}
