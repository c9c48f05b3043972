package session

import (
	"maps"
	"slices"
	"weak"
)

// opened keeps the one Session for each id. Those that were archived here are kept only
// for as long as something else uses them, so that their transcripts leave memory.
type opened struct {
	kept     map[string]*Session
	archived map[string]weak.Pointer[Session]
}

func (o *opened) get(id string) *Session {
	if s := o.kept[id]; s != nil {
		return s
	}
	return o.archived[id].Value()
}

func (o *opened) keep(s *Session) {
	o.kept[s.id] = s
	delete(o.archived, s.id)
}

func (o *opened) release(s *Session) {
	o.archived[s.id] = weak.Make(s)
	delete(o.kept, s.id)
}

func (o *opened) all() []*Session {
	sessions := slices.Collect(maps.Values(o.kept))
	for _, archived := range o.archived {
		if s := archived.Value(); s != nil {
			sessions = append(sessions, s)
		}
	}
	return sessions
}

// adopt returns the one Session for an id, which is s unless another came first.
func (m *Manager) adopt(s *Session) *Session {
	m.mu.Lock()
	if first := m.sessions.get(s.id); first != nil {
		s = first
	}
	m.sessions.keep(s)
	m.mu.Unlock()
	m.publish(s)
	return s
}

// opened is the Session for a whole id, or nil if this process does not have it open.
func (m *Manager) opened(id string) *Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.sessions.get(id)
}

// file follows a session into the archive or out of it. One that the registry lacks a part of stays in memory.
func (m *Manager) file(s *Session, archived bool) {
	s.edit(func() { s.record.Archived = archived })
	release := archived && s.Status().Unsaved == nil
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case m.sessions.get(s.id) != s: // deleted meanwhile
	case release:
		m.sessions.release(s)
	default:
		m.sessions.keep(s)
	}
}

// forget drops a session that no longer exists.
func (m *Manager) forget(id string) {
	m.secrets.Release(id)
	m.secrets.Release(equipmentHolder(id))
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.sessions.kept, id)
	delete(m.sessions.archived, id)
}

func (m *Manager) all() []*Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.sessions.all()
}
