package session

import "time"

// Save stores at once what would be stored a moment later.
func (s *Session) Save() error { return s.save() }

// SetPatience changes the time limit from a starting session's next step on.
func (m *Manager) SetPatience(s *Session, patience time.Duration) {
	s.edit(func() { m.Patience = patience })
}

// Spawn runs a change as one of the session's own goroutines would.
func (s *Session) Spawn(change func()) { s.spawn(func() { s.edit(change) }) }
