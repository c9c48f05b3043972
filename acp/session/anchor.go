package session

import (
	"errors"
	"io"
	"time"

	"battlelab/store/registry"
)

// Anchor stores a new, detached session with no conversation, for a row of battlelab's own to be attached to.
func (m *Manager) Anchor(dir, harness, title string) (*Session, error) {
	p, err := m.plan(Spec{Dir: dir, Harness: harness})
	if err != nil {
		return nil, err
	}
	now := time.Now()
	record := registry.Session{
		ID: newID(), Workspace: p.workspace, Title: firstLine(m.Redactor.Text(title)), Created: now, Active: now,
		Details: registry.Details{Terminal: p.Terminal, Below: 1}, Filing: registry.Filing{Named: true},
	}
	if err := m.registry.Save(record, nil); err != nil {
		return nil, err
	}
	m.registry.Announce()
	return m.Open(record.ID)
}

// Refresh takes in what other processes have done with the session, such as letting it go.
func (s *Session) Refresh() error { return s.reload() }

// Occupy holds a session that has no process, so that other processes see it as in use here. Close the result to let it go.
func (s *Session) Occupy() (io.Closer, error) { return s.manager.hold(s.id) }

// EndLeftovers ends what a killed battlelab left running in a session, and waits for that. A live session is left alone.
func (m *Manager) EndLeftovers(id string) error {
	hold, err := m.hold(id)
	if errors.Is(err, registry.ErrHeld) {
		return nil
	} else if err != nil {
		return err
	}
	return hold.Close()
}
