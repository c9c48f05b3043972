package harness

import (
	"slices"
	"time"

	"battlelab/store/transcript"
)

// Below reads, from a harness's files, what runs or ran below one conversation. It never writes,
// is for one goroutine at a time, and costs little to ask again.
type Below interface {
	// Children lists them, parents first, under the same ids as on the wire. Their text is raw.
	// One whose end is not recorded is in progress; the session knows whether that can be true.
	Children() ([]transcript.Child, error)
	// Conversation gives an agent's conversation so far.
	Conversation(child string) (Past, error)
}

// Waker is a [Below] that also knows of a turn that the agent began by itself, which has no end on the wire.
type Waker interface {
	// Awake reports whether, as of the last Children, the agent was answering a child that reported after since.
	Awake(since time.Time) bool
}

// Below returns the reader for a conversation that ran in dir, or nil if the harness has none. It does no I/O.
func (h Harness) Below(env []string, conversation, dir string) Below {
	if h.below == nil || conversation == "" {
		return nil
	}
	return h.below(slices.Concat(env, h.Env), conversation, dir)
}

// ReadsBelow reports whether the harness's files tell of what runs below a conversation.
func (h Harness) ReadsBelow() bool { return h.below != nil }

// CancelChild asks the harness to stop one child.
func (c *Conn) CancelChild(child string) {
	if stop := c.harness.stopsChild; stop != nil {
		stop(c.Client, child)
		return
	}
	c.Client.CancelChild(child)
}
