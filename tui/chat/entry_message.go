package chat

import (
	"strings"

	"battlelab/store/transcript"
	"battlelab/tui/theme"
	"battlelab/tui/widget/markdown/flow"
	"battlelab/tui/widget/text"
)

// These stand where the user's own messages have the prompt.
const supervisorMark, delegateMark = "»", "«"

func userMessage(l *layout) {
	l.lead = theme.Accent.Render(theme.Prompt)
	style, supervised := theme.Bold, l.entry.Author == transcript.BySupervisor
	if supervised {
		l.lead, style = theme.Keyword.Render(supervisorMark), theme.Keyword
		l.addHeadline(headline{words: "Supervisor", style: theme.Keyword + theme.Bold})
	}
	delegated := l.entry.Author == transcript.ByDelegate
	if delegated {
		l.lead, style = theme.Keyword.Render(delegateMark), theme.Keyword
	}
	message := strings.TrimRight(l.entry.Text, "\n")
	shown := opening(message)
	if supervised { // the rest is mostly a check's output, which would push the mark out of view
		shown, _, _ = strings.Cut(shown, "\n\n")
	}
	if l.foldable = shown != message; l.open {
		shown = message
	}
	l.addText(shown, look{style: style})
	if hidden := message[len(shown):]; hidden != "" {
		lines := strings.Count(strings.TrimPrefix(hidden, "\n"), "\n") + 1
		l.addHeadline(headline{mark: l.foldMark(), words: text.Count(lines, "more line"), style: theme.Dim})
	}
	images(l)
	if author := l.entry.Author; author != "" && author != transcript.ByUser && !supervised && !delegated {
		from := "from a "
		if author == transcript.ByAgent {
			from = "from an "
		}
		l.addHeadline(headline{words: from + string(author), style: theme.Dim})
	}
}

// opening is the start of a very long message, and the whole of any other.
func opening(message string) string {
	const shownLines, shownBytes = 8, 800
	if len(message) <= 2*shownBytes && strings.Count(message, "\n") < 2*shownLines {
		return message
	}
	lines := strings.SplitN(message[:flow.Split(message, shownBytes)], "\n", shownLines+1)
	return strings.TrimRight(strings.Join(lines[:min(len(lines), shownLines)], "\n"), "\n")
}

func agentMessage(l *layout) {
	l.addMarkdown()
	images(l)
}

func images(l *layout) {
	for _, image := range l.entry.Images {
		words := strings.TrimSpace(image.Name + "  " + l.paths.shorten(image.Path))
		l.addHeadline(headline{mark: theme.Dim.Render("Image:"), words: words, wrap: true})
	}
}
