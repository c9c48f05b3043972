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

// BreakWatcher makes a terminal's watcher panic under the session's lock, once it has sent the first of two messages.
func (s *Session) BreakWatcher() {
	s.locked(func() {
		s.queue = []Queued{s.number(Typed("first")), s.number(Typed("second"))}
		s.queue[0].pressed = true
		close(s.link.console.due)
	})
}
