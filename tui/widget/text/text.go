// Package text measures, cuts and pads styled lines by the cells that they take on screen.
package text

import (
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"battlelab/tui/theme"
)

var blank = strings.Repeat(" ", 512)

// Spaces returns n spaces, or none for a negative n.
func Spaces(n int) string {
	if n > len(blank) {
		return strings.Repeat(" ", n)
	}
	return blank[:max(n, 0)]
}

// Width is the number of cells that a line takes.
func Width(line string) int { return ansi.StringWidth(line) }

// Cut shortens a line to width, marking the cut.
func Cut(line string, width int) string { return ansi.Truncate(line, max(width, 0), theme.Ellipsis) }

// CutStart shortens a line from its start, for a path whose end says the most.
func CutStart(line string, width int) string {
	over := Width(line) - width
	if over <= 0 {
		return line
	}
	if cut := ansi.TruncateLeft(line, over+1, theme.Ellipsis); Width(cut) <= width {
		return cut
	}
	return ansi.TruncateLeft(line, over+2, theme.Ellipsis) // the cut fell in a wide character
}

// Fit cuts or pads a line to exactly width.
func Fit(line string, width int) string {
	cells := Width(line)
	if cells > width {
		line = Cut(line, width)
		cells = Width(line)
	}
	return line + Spaces(width-cells)
}

// Spread puts left and right at the two ends of a line. Left gives way when both do not fit.
func Spread(left, right string, width int) string {
	if right == "" {
		return Fit(left, width)
	}
	return Fit(Fit(left, width-Width(right)-1)+" "+right, width)
}

// Wrap breaks plain text into lines of at most width, at spaces where it can, and styles each.
func Wrap(plain string, width int, style theme.Style) []string {
	// ansi.Wrap lets a line run over at a hyphen or a wide character.
	return Break(ansi.Wrap(untab(plain), max(width, 1), ""), width, style)
}

// Break is [Wrap] for text in which every space counts, such as a command.
func Break(plain string, width int, style theme.Style) []string {
	return styled(ansi.Hardwrap(untab(plain), max(width, 1), true), style)
}

func untab(plain string) string { return strings.ReplaceAll(plain, "\t", "    ") }

func styled(wrapped string, style theme.Style) []string {
	lines := strings.Split(wrapped, "\n")
	for i, line := range lines {
		lines[i] = style.Render(line)
	}
	return lines
}

// OneLine turns the start of plain text into a single line, for a label.
func OneLine(plain string) string {
	const enough = 1024
	return strings.Join(strings.Fields(strings.ToValidUTF8(plain[:min(len(plain), enough)], "")), " ")
}

// Count writes "1 line" or "3 lines".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Duration writes a length of time in at most two units, such as "0.4s" or "1m 12s".
func Duration(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%.1fs", max(d, 0).Seconds())
	case d < time.Minute:
		return fmt.Sprintf("%ds", d/time.Second)
	case d < time.Hour:
		return fmt.Sprintf("%dm %ds", d/time.Minute, d%time.Minute/time.Second)
	}
	return fmt.Sprintf("%dh %dm", d/time.Hour, d%time.Hour/time.Minute)
}

// Tokens writes a count in thousands or millions, such as "12k".
func Tokens(n int) string {
	switch {
	case n < 1000:
		return fmt.Sprint(n)
	case n < 10_000:
		return fmt.Sprintf("%.1fk", float64(n)/1e3)
	case n < 1_000_000:
		return fmt.Sprintf("%dk", n/1000)
	}
	return fmt.Sprintf("%.1fM", float64(n)/1e6)
}

// FirstOf keeps at most some lines, and says how many it left out.
func FirstOf(lines []string, most, width int) []string {
	switch {
	case len(lines) <= most:
		return lines
	case most <= 0:
		return nil
	}
	return append(lines[:most-1], theme.Dim.Render(Cut(theme.Ellipsis+" "+Count(len(lines)-most+1, "more line"), width)))
}
