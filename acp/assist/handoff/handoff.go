// Package handoff starts a new session from an old one. [Quick] or [Written] drafts its first message,
// the user edits that, and [Brief.Start] sends it.
package handoff

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"battlelab/acp/assist/digest"
	"battlelab/acp/harness"
	"battlelab/acp/session"
	"battlelab/store/transcript"
)

// Brief is a handoff that is ready to be previewed.
type Brief struct {
	// Text is masked.
	Text string
	// Notice says why this is a quick handoff, where a written one was asked for.
	Notice string

	sessions *session.Manager
	from     digest.Source
	mu       sync.Mutex
	sent     bool
}

// Mask makes an edit of the text what the new agent would get. It does no I/O.
func (b *Brief) Mask(text string) string { return b.from.Mask(text) }

// Start launches a session in the old one's directory and sends it the text, masked. That can succeed only once.
// If the harness then fails to start, the text waits in the new session's queue.
func (b *Brief) Start(spec session.Spec, text string) (*session.Session, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case b.sent:
		return nil, errors.New("this handoff has been sent already")
	case spec.Harness == harness.Shell:
		return nil, errors.New("a plain shell would run the brief; choose an agent")
	}
	if err := b.sessions.RereadSecrets(); err != nil {
		return nil, fmt.Errorf("nothing was sent, as the secrets to mask cannot be read: %w", err)
	}
	message := session.Message{Text: b.Mask(text), Author: transcript.ByHandoff}
	if err := message.Check(); err != nil {
		return nil, err
	}
	const suffix = " (handoff)"
	spec.Dir, spec.HandedFrom, spec.Title = b.from.Status.Dir, b.from.Status.ID, strings.TrimSuffix(b.Mask(b.from.Status.Name()), suffix)+suffix
	s, err := b.sessions.Launch(spec)
	if err != nil {
		return nil, err
	}
	b.sent = true
	return s, s.Send(message)
}
