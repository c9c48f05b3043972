package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"battlelab/acp/harness"
	"battlelab/store/registry"
	"battlelab/store/transcript"
)

// Import adopts a conversation as a detached session, or gives the session that has it already.
// It starts a process only for a harness whose files we cannot read.
func (m *Manager) Import(ctx context.Context, from Foreign) (*Session, error) {
	h, err := m.Catalog.Find(from.Harness)
	if err != nil {
		return nil, err
	}
	if id, err := m.registry.Owner(from.Harness, from.Conversation); err != nil {
		return nil, err
	} else if id != "" {
		return m.Open(id)
	}
	past, err := m.fetch(ctx, h, from)
	if err != nil {
		return nil, m.scrub(fmt.Errorf("%s's conversation %s cannot be read: %w", h.Name, from.Conversation, err))
	}
	s := m.newSession(importedRecord(h, from, past))
	if m.RefreshSecrets() != nil {
		return nil, fmt.Errorf("the conversation cannot be masked: %w", m.SecretsProblem())
	}
	defer m.secrets.Release(s.id)
	if err := s.catchUp(past); err != nil {
		return nil, err
	}
	if s.veil.torn {
		s.record.Title = withheldTitle
	}
	return m.store(s)
}

// fetch gives a conversation from the harness's files, or for want of a reader from its replay.
func (m *Manager) fetch(ctx context.Context, h harness.Harness, from Foreign) (harness.Past, error) {
	if h.Reader(m.Env) != nil {
		return m.read(from)
	}
	var replay harness.Replay
	var options transcript.Options
	hear := func(event transcript.Event) {
		if announced, ok := event.(transcript.Options); ok {
			options = announced
		}
		replay.Add(event)
	}
	err := m.consult(ctx, h, from.Dir, hear, func(ctx context.Context, conn *harness.Conn) error {
		if !conn.Agent.Loads {
			return errors.New("it cannot reopen a conversation")
		}
		return conn.Load(ctx, from.Conversation, func() {})
	})
	if err != nil {
		return harness.Past{}, err
	}
	past := replay.Past()
	mode, _ := options.Find(transcript.Mode)
	if past.Mode = mode.Value; from.Title != withheldTitle && from.Title != untitled {
		past.Title = cmp.Or(past.Title, from.Title)
	}
	// A replay has no times of its own.
	for i := range past.Moments {
		past.Moments[i].At = from.Updated
	}
	return past, nil
}

func importedRecord(h harness.Harness, from Foreign, past harness.Past) registry.Session {
	if dir, err := Directory(from.Dir); err == nil { // one that is gone can still be read
		from.Dir = dir
	}
	record := registry.Session{
		ID: newID(), Conversation: from.Conversation,
		Workspace: registry.Workspace{Dir: from.Dir, Harness: h.ID, Project: projectOf(from.Dir)},
		Details:   registry.Details{Prompted: true, Model: past.Model, Effort: past.Effort, Mode: past.Mode},
	}
	if record.Mode == "" && len(h.Asking) > 0 {
		record.Mode = h.Asking[0] // it may have asked, and the harness does not say
	}
	record.Created = cmp.Or(from.Updated, time.Now())
	record.Active = record.Created
	if n := len(past.Moments); n > 0 && !past.Moments[n-1].At.IsZero() {
		record.Created, record.Active = cmp.Or(past.Moments[0].At, past.Moments[n-1].At), past.Moments[n-1].At
	}
	return record
}

// store puts a session that was made in memory, for a conversation that the harness has, into the registry, and opens it.
func (m *Manager) store(made *Session) (*Session, error) {
	made.chooseGlyph()
	entries, _ := made.root.Since(0)
	changes := make([]registry.Change, len(entries))
	for i, entry := range entries {
		changes[i].Entry = entry
	}
	id, err := m.registry.Adopt(made.record, changes)
	if err != nil {
		return nil, err
	}
	s, err := m.Open(id)
	if err == nil {
		s.keepMasked(made.veil.found)
	}
	return s, err
}
