package session

import "sync"

// Promise says that a message may yet come for the session. Until settled is called, [Session.Halt] waits, as it does for a supervisor.
func (s *Session) Promise() (settled func()) {
	s.edit(func() { s.tree.drivers++ })
	return sync.OnceFunc(func() { s.edit(func() { s.tree.drivers-- }) })
}
