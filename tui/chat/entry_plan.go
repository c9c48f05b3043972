package chat

import (
	"fmt"

	"battlelab/store/transcript"
	"battlelab/tui/badge"
	"battlelab/tui/theme"
)

func plan(l *layout) {
	head := headline{words: "Plan", style: theme.Bold}
	done := 0
	for _, step := range l.entry.Steps {
		if step.Status == transcript.Completed {
			done++
		}
	}
	if len(l.entry.Steps) > 0 {
		head.note = theme.Dim.Render(fmt.Sprintf("%d of %d done", done, len(l.entry.Steps)))
	}
	l.addHeadline(head)
	l.addMarkdown()
	for _, step := range l.entry.Steps {
		style := theme.Plain
		if step.Status.Finished() {
			style = theme.Dim
		}
		l.addText(step.Text, look{mark: badge.Progress(step.Status) + " ", style: style})
	}
}
