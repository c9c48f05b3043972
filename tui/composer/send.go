package composer

import (
	"errors"

	tea "charm.land/bubbletea/v2"
)

// ErrKeep, from [Options.Send], keeps the draft without showing an error.
var ErrKeep = errors.New("the draft stays")

// submit sends the draft: at once, unless it or an earlier message is waiting for an image.
func (c *Composer) submit() tea.Cmd {
	m := c.message
	if m.blank() && m.pending == 0 {
		return nil
	}
	c.outbox = append(c.outbox, m)
	c.message = newMessage("")
	cmd := c.flush()
	if c.message == m {
		return cmd
	}
	// A recalled message takes the place of the unsent draft, which undo can still bring back.
	if unsent := c.walk.visited[0]; unsent != nil && unsent != m {
		unsent.clear()
		c.message = unsent
	}
	c.walk = walk{}
	return cmd
}

// flush sends the outbox in order, up to the first message that has to wait.
func (c *Composer) flush() tea.Cmd {
	var cmds []tea.Cmd
	for len(c.outbox) > 0 && c.outbox[0].pending == 0 {
		m := c.outbox[0]
		if paths := c.mentionedImages(m); len(paths) > 0 {
			cmds = append(cmds, c.attachMentioned(m, paths))
			break
		}
		if !m.blank() {
			cmd, err := c.options.Send(m.draft())
			if err != nil {
				c.giveBack(err)
				break
			}
			cmds = append(cmds, cmd)
			c.options.History.Add(m.Text())
		}
		c.outbox = c.outbox[1:]
	}
	return tea.Batch(cmds...)
}

// giveBack makes the outbox the draft again, followed by whatever was typed since.
// Later messages come back too, as they would otherwise overtake the one that failed.
func (c *Composer) giveBack(reason error) {
	if !errors.Is(reason, ErrKeep) {
		c.host.Fail(reason)
	}
	if len(c.outbox) == 0 {
		return
	}
	first := c.outbox[0]
	for _, later := range append(c.outbox[1:], c.message) {
		first.absorb(later)
	}
	if c.walk.back > 0 && c.walk.visited[c.walk.back] != first {
		first.absorb(c.walk.visited[0])
		c.walk = walk{}
	}
	c.message, c.outbox = first, nil
}
