package chat

import (
	"strings"

	"battlelab/store/transcript"
)

const kindOutput transcript.Kind = "output"

// SetOutput makes the pane show the end of a command's output, and nothing else. While the user
// has scrolled back, it takes only an output that leaves the lines on screen where they are.
func (c *Chat) SetOutput(output string) {
	var shown transcript.Entry
	if !c.Empty() {
		shown = *c.entries[0]
	}
	grown := strings.HasPrefix(output, shown.Text)
	if output == shown.Text || !grown && !c.following {
		return
	}
	if !grown {
		shown.Rewrites++
	}
	c.Apply([]transcript.Entry{{Kind: kindOutput, Text: output, Rewrites: shown.Rewrites}})
}

func commandOutput(l *layout) { l.addText(l.entry.Text, look{form: verbatim}) }
