package chat

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

func thought(l *layout) {
	l.foldable = true
	title := "Thought"
	if l.entry.Open {
		title = "Thinking"
	}
	switch {
	case l.open:
		l.addHeadline(headline{mark: l.foldMark(), words: title, style: theme.Dim})
		l.addText(strings.TrimSpace(l.entry.Text), look{mark: indent, style: theme.Dim + theme.Italic})
	case l.entry.Open:
		const enough = 400
		l.sections = append(l.sections, single{only: latest{
			lead:  l.foldMark() + " " + theme.Dim.Render(title+theme.Dot),
			words: gist(ending(l.entry.Text, enough)),
		}})
	default:
		if words := gist(l.entry.Text); words != "" {
			title += theme.Dot + words
		}
		l.addHeadline(headline{mark: l.foldMark(), words: title, style: theme.Dim})
	}
}

// gist is reasoning as one line. Models often head it with a title in bold.
func gist(reasoning string) string { return strings.ReplaceAll(text.OneLine(reasoning), "**", "") }

// latest is one line that keeps the end of its words.
type latest struct{ lead, words string }

func (l latest) Lines(width int) []string {
	words := l.words
	if over := text.Width(l.lead+words) - width; over > 0 {
		// One cell is for the ellipsis, and one for a wide character that straddles the cut.
		words = ansi.TruncateLeft(words, over+2, theme.Ellipsis)
	}
	return []string{text.Cut(l.lead+theme.Dim.Render(words), width)}
}
