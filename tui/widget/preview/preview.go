// Package preview scrolls a plain text of any length under a heading.
package preview

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

// Preview is plain text that scrolls under a heading. It wraps only as far as it has been scrolled.
type Preview struct {
	Heading string
	// UpKey and DownKey are named beside the arrows that say there is more.
	UpKey, DownKey string
	text           string
	// rows is the start of text, wrapped at width, and rest is what follows them.
	rows          []string
	rest          string
	width, height int
	// Top is the first row on screen. Drawing brings it back within the text.
	Top int
}

// Set changes the text, which must be clean, and keeps the place in it.
func (p *Preview) Set(shown string) {
	p.text = strings.ReplaceAll(shown, "\t", "    ")
	p.rows, p.rest = nil, p.text
}

// Turn scrolls by pages, keeping one row of the last in view.
func (p *Preview) Turn(pages int) { p.Top += pages * max(p.height-1, 1) }

// View draws the heading and the rows that fit below it.
func (p *Preview) View(width, height int) []string {
	if height < 2 {
		return nil
	}
	if width != p.width {
		p.width, p.rows, p.rest = width, nil, p.text
	}
	p.height = height - 1
	for p.rest != "" && len(p.rows) < max(p.Top, 0)+p.height {
		var row string
		row, p.rest = firstRow(p.rest, width)
		p.rows = append(p.rows, row)
	}
	p.Top = max(min(p.Top, len(p.rows)-p.height), 0)
	end := min(p.Top+p.height, len(p.rows))
	return append([]string{p.drawHeading(p.Top > 0, end < len(p.rows) || p.rest != "")}, p.rows[p.Top:end]...)
}

func (p *Preview) drawHeading(moreAbove, moreBelow bool) string {
	var more string
	if moreAbove {
		more += " ↑" + p.UpKey
	}
	if moreBelow {
		more += " ↓" + p.DownKey
	}
	rule := strings.Repeat(theme.Rule, max(p.width-text.Width(p.Heading+more)-1, 0))
	return theme.Dim.Render(text.Cut(p.Heading+" "+rule+more, p.width))
}

// firstRow takes one row off a text, breaking at a space where it can. It always takes something.
func firstRow(s string, width int) (row, rest string) {
	cells, lastSpace := 0, 0
	for at := 0; at < len(s); {
		cluster, size := ansi.FirstGraphemeCluster(s[at:], ansi.GraphemeWidth)
		cells += size
		switch overflows := cells > width && at > 0; {
		case cluster == "\n", overflows && cluster == " ":
			return s[:at], s[at+1:]
		case overflows && lastSpace > 0:
			return s[:lastSpace], s[lastSpace+1:]
		case overflows:
			return s[:at], s[at:]
		case cluster == " ":
			lastSpace = at
		}
		at += len(cluster)
	}
	return s, ""
}
