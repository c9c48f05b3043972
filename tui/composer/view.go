package composer

import (
	"fmt"
	"slices"
	"strings"

	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/text"
)

const leadWidth = 2

// Height is the number of lines that the composer needs at a width, up to most.
func (c *Composer) Height(width, most int) int {
	above := len(c.status(width, most))
	return above + c.message.Height(width-leadWidth, most-above)
}

// View implements [pane.Pane].
func (c *Composer) View(width, height int) pane.Frame {
	if c.message.Empty() && c.options.Placeholder != nil {
		c.message.SetPlaceholder(c.options.Placeholder())
	}
	frame := pane.Frame{Lines: c.status(width, height)}
	c.editorAt = len(frame.Lines)
	frame.Stack(c.message.View(width-leadWidth, height-c.editorAt), theme.Accent.Render(theme.Prompt)+" ", leadWidth)
	return frame
}

// status is the line above the text, if there is anything to put in it and the text keeps a line of its own.
func (c *Composer) status(width, height int) []string {
	var chips []string
	for _, image := range c.message.images {
		chips = append(chips, theme.Accent.Render("[Image "+text.Cut(label(image.Name), 32)+"]"))
	}
	if len(c.outbox) > 0 {
		chips = append(chips, theme.Dim.Render(text.Count(len(c.outbox), "message")+" waiting for images"+theme.Ellipsis))
	}
	if len(chips) == 0 || height < 2 {
		return nil
	}
	// The last chip is the one that a key removes, so it is the first ones that give way.
	line := strings.Join(chips, " ")
	for hidden := 1; hidden < len(chips) && text.Width(line) > width-leadWidth; hidden++ {
		line = strings.Join(slices.Concat([]string{theme.Dim.Render(fmt.Sprintf("+%d", hidden))}, chips[hidden:]), " ")
	}
	return []string{text.Cut(text.Spaces(leadWidth)+line, width)}
}
