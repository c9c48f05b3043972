package harness

import (
	"slices"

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

// Below returns the reader for a conversation that ran in dir, or nil if the harness has none. It does no I/O.
func (h Harness) Below(env []string, conversation, dir string) Below {
	if h.below == nil || conversation == "" {
		return nil
	}
	return h.below(slices.Concat(env, h.Env), conversation, dir)
}
