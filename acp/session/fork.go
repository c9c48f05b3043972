package session

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"battlelab/acp/harness"
	"battlelab/store/registry"
	"battlelab/store/transcript"
)

// Fork has the harness copy the conversation, and returns the copy as a detached session with this one's
// transcript, masks, model, effort and mode. This session goes on as it was.
func (s *Session) Fork(ctx context.Context) (*Session, error) {
	m := s.manager
	if err := s.reload(); err != nil {
		return nil, err
	}
	var status Status
	var found uncovered
	var entries []transcript.Entry
	s.locked(func() {
		status, found = s.status(), maps.Clone(s.veil.found)
		entries, _ = s.root.Since(0)
	})
	switch {
	case !status.Prompted:
		return nil, errors.New("there is nothing to fork yet; send a message first")
	case !status.Forks:
		return nil, fmt.Errorf("%s cannot fork a conversation", status.Harness.Name)
	case status.State.Busy():
		return nil, errors.New("the session is in the middle of something; wait for it, then fork")
	case m.RefreshSecrets() != nil:
		return nil, fmt.Errorf("the fork's transcript cannot be masked: %w", m.SecretsProblem())
	}

	st, err := m.stampOf(status.Session)
	if err != nil {
		return nil, err
	}
	equipment, _, err := m.unstamp(stamp{Env: st.Env}, false)
	if err != nil {
		return nil, err
	}

	// In a process of its own, which lets go of the copy when it ends.
	var conversation string
	err = m.consult(ctx, status.Harness.Carrying(equipment), status.Dir, nil, func(ctx context.Context, conn *harness.Conn) (err error) {
		conversation, err = conn.Fork(ctx, status.Conversation)
		return err
	})
	if err == nil {
		err = m.registry.CopyMasks(status.Harness.ID, status.Conversation, conversation)
	}
	if err != nil {
		return nil, m.scrub(fmt.Errorf("%s could not fork the conversation: %w", status.Harness.Name, err))
	}

	now := time.Now()
	record := registry.Session{
		ID: newID(), Workspace: status.Workspace, Conversation: conversation, Title: status.Name() + " (fork)",
		Created: now, Active: now, Details: status.Details, Filing: registry.Filing{Named: status.Named},
	}
	record.Glyph, record.WasLive, record.Saves = 0, false, 0
	record.Parent, record.Depth = "", 0 // no tree lists the copy
	if record.Equipped {
		if err := m.stamps().Of(record.ID).Put(record.ID, st); err != nil {
			return nil, err
		}
	}
	fork := m.newSession(record)
	fork.root.appendAll(entries)
	fork.veil.found = found
	return m.store(fork)
}
