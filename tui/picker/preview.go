package picker

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

// preview is plain text that scrolls under a heading. It wraps only as far as it has been scrolled.
type preview struct {
	heading string
	// upKey and downKey are named beside the arrows that say there is more.
	upKey, downKey string
	text           string
	// rows is the start of text, wrapped at width, and rest is what follows them.
	rows          []string
	rest          string
	width, height int
	// top is the first row on screen. Drawing brings it back within the text.
	top int
}

func (p *preview) set(shown string) {
	p.text = strings.ReplaceAll(shown, "\t", "    ")
	p.rows, p.rest = nil, p.text
}

// turn scrolls by pages, keeping one row of the last in view.
func (p *preview) turn(pages int) { p.top += pages * max(p.height-1, 1) }

func (p *preview) view(width, height int) []string {
	if height < 2 {
		return nil
	}
	if width != p.width {
		p.width, p.rows, p.rest = width, nil, p.text
	}
	p.height = height - 1
	for p.rest != "" && len(p.rows) < max(p.top, 0)+p.height {
		var row string
		row, p.rest = firstRow(p.rest, width)
		p.rows = append(p.rows, row)
	}
	p.top = max(min(p.top, len(p.rows)-p.height), 0)
	end := min(p.top+p.height, len(p.rows))
	return append([]string{p.drawHeading(p.top > 0, end < len(p.rows) || p.rest != "")}, p.rows[p.top:end]...)
}

func (p *preview) drawHeading(moreAbove, moreBelow bool) string {
	var more string
	if moreAbove {
		more += " ↑" + p.upKey
	}
	if moreBelow {
		more += " ↓" + p.downKey
	}
	rule := strings.Repeat(theme.Rule, max(p.width-text.Width(p.heading+more)-1, 0))
	return theme.Dim.Render(text.Cut(p.heading+" "+rule+more, p.width))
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
