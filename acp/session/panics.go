package session

import (
	"fmt"
	"os"
	"sync"
	"time"

	"battlelab/acp/fault"
	"battlelab/store"
)

// panicLogSize is how much of the log's end is kept.
const panicLogSize = 256 << 10

type panicLog struct {
	sync.Mutex
	writing sync.Mutex
	// last is the latest panic's cause. One that comes with every frame is logged once.
	last string
}

// panicked is a [fault.Panic] that has been logged, and is safe to show.
type panicked struct{ error }

// Panicked logs a panic's masked stack without waiting for the disk, and gives the error to show.
func (m *Manager) Panicked(p *fault.Panic) error {
	path := m.logPath("panics")
	m.panics.Lock()
	defer m.panics.Unlock()
	if m.panics.last != p.Cause {
		m.panics.last = p.Cause
		m.background(func() { _ = m.logPanic(path, p) }) // the cause is shown all the same
	}
	return panicked{fmt.Errorf("%s; the details are in %s", firstLine(m.Redactor.Text(p.Error())), m.Paths.Abbreviate(path))}
}

func (m *Manager) logPanic(path string, p *fault.Panic) error {
	cause := p.Cause
	if m.RefreshSecrets() != nil {
		cause = "(withheld, since the secrets to mask cannot be read)"
	}
	m.panics.writing.Lock()
	defer m.panics.writing.Unlock()
	log, _ := os.ReadFile(path) // there may be none yet
	log = fmt.Appendf(log, "%s battlelab %s: %s\n", time.Now().Format(time.RFC3339), m.Version, m.Redactor.Mask(cause+"\n"+p.Stack))
	return store.WriteFile(path, log[max(len(log)-panicLogSize, 0):])
}

// confine runs work, and gives its panic as an error that is safe to show.
func (m *Manager) confine(work func()) error {
	if p := fault.Catch(work); p != nil {
		return m.Panicked(p)
	}
	return nil
}

// confine runs work for the session, without its lock. A panic ends its processes and fails it.
func (s *Session) confine(work func()) {
	if err := s.manager.confine(work); err != nil {
		s.locked(func() {
			if s.link != nil {
				s.link.stop(err)
			} else {
				s.problem = err
			}
			s.announce()
		})
	}
}

// spawn is the go statement for a session's work.
func (s *Session) spawn(work func()) { go s.confine(work) }

// background is [Manager.background] for a session's work.
func (s *Session) background(work func()) { s.manager.background(func() { s.confine(work) }) }

// abort ends what a panic in a link's own goroutine has left running.
func (s *Session) abort(l *link) {
	switch {
	case l.conn != nil:
		l.conn.Stop()
	case l.console != nil:
		l.console.Stop()
	case l.launched.Pid != 0:
		l.launched.End()
	}
	s.edit(func() {
		l.ready, l.requests = false, nil
		l.stopSettling()
		s.turn, s.record.WasLive = nil, false
		s.root.abandon()
		s.root.markCutOff()
	})
}
