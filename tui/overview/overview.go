// Package overview draws a session's notes, its figures, its plan and what it was launched on, the most pressing first.
package overview

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"battlelab/acp/session"
	"battlelab/redact"
	"battlelab/store/transcript"
	"battlelab/tui/badge"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

const labelWidth = 11

// card is the Overview as it is being drawn.
type card struct {
	width int
	now   time.Time
	lines []string
}

// View draws the Overview of a session whose directory is shown as dir.
func View(status session.Status, dir string, width int, extras Extras) []string {
	c := card{width: width, now: time.Now()}
	c.notes(extras, true)
	c.links(extras.Links)
	c.context(status.Usage, status.Figures.Contexts)
	c.lastTurn(status)
	c.totals(status)
	c.below(status)
	c.limits(status.Limits)
	c.plan(status.Plan)
	c.add("")
	c.notes(extras, false)
	c.launch(status, dir)
	return c.lines
}

func (c *card) add(lines ...string) {
	for _, line := range lines {
		c.lines = append(c.lines, text.Cut(line, c.width))
	}
}

// room is the width that a row has for its value.
func (c *card) room() int { return max(c.width-labelWidth, 0) }

// row puts values beside a label, going on to the next line where they do not fit. Empty ones are left out.
func (c *card) row(label string, values ...string) {
	line := ""
	for _, value := range values {
		if joined := text.Join(line, value); line == "" || value == "" || text.Width(joined) <= c.room() {
			line = joined
			continue
		}
		c.row(label, line)
		label, line = "", value
	}
	if line != "" {
		c.add(text.Fit(theme.Dim.Render(label), labelWidth) + line)
	}
}

func (c *card) below(status session.Status) {
	switch {
	case status.RunningBelow > 0:
		c.row("Below", theme.Good.Render(fmt.Sprintf("%d of %d running", status.RunningBelow, status.Below)))
	case status.Below > 0:
		c.row("Below", fmt.Sprint(status.Below), theme.Dim.Render("none running"))
	}
}

func (c *card) plan(steps []transcript.Step) {
	if len(steps) == 0 {
		return
	}
	done := 0
	for _, step := range steps {
		if step.Status == transcript.Completed {
			done++
		}
	}
	c.add("", theme.Bold.Render("Plan")+theme.Dim.Render(fmt.Sprintf("  %d of %d done", done, len(steps))))
	// A long plan starts just ahead of the work in hand, or that would be off the screen.
	const short = 5
	if next := slices.IndexFunc(steps, func(s transcript.Step) bool { return s.Status != transcript.Completed }); len(steps) > short && next > 2 {
		c.add(badge.Progress(transcript.Completed) + " " + theme.Dim.Render(text.Count(next-1, "earlier step")))
		steps = steps[next-1:]
	}
	for _, step := range steps {
		c.item(badge.Progress(step.Status), step.Text, theme.Plain)
	}
}

func (c *card) launch(status session.Status, dir string) {
	clean := func(s string) string { return text.OneLine(redact.Clean(s)) }
	launch := status.Launch
	choices := []string{clean(launch.Model), clean(launch.Effort), clean(launch.Mode)}
	c.row("Loadout", clean(status.Loadout))
	if cmp.Or(choices...) == "" && status.Loadout == "" {
		c.row("Loadout", theme.Dim.Render("harness's defaults"))
	}
	c.row("Began on", choices...)
	c.row("Kits", clean(strings.Join(status.Kits, ", ")))
	c.row("Harness", status.Harness.Name)
	if status.Terminal {
		c.row("Route", "terminal")
	}
	c.row("Branch", text.CutStart(clean(status.Branch), c.room()))
	c.row("Directory", text.CutStart(dir, c.room()))
	c.row("Session", status.ID)
}
