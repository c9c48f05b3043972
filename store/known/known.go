// Package known keeps a redactor told of the secrets that must be masked: those stored in the
// library, by any process, and for a day those that were typed once, replaced or deleted.
package known

import (
	"slices"
	"sync"
	"time"

	"battlelab/redact"
	"battlelab/store/library"
	"battlelab/vault"
)

// linger is how long a value that is stored nowhere stays in this process's memory.
const linger = 24 * time.Hour

// Secrets follows a library. It is safe for concurrent use.
type Secrets struct {
	library  *library.Library
	redactor *redact.Redactor

	mu      sync.Mutex
	stamp   string
	problem error
	// until has each known value's expiry, or zero while it is stored.
	until map[string]time.Time
	// held has the values that do not expire, by who needs them.
	held map[string][]vault.Secret
	// version counts the times that a value became known, or the problem changed.
	version int
}

// New does no I/O. Call [Secrets.Refresh] before anything is masked.
func New(library *library.Library, redactor *redact.Redactor) *Secrets {
	return &Secrets{library: library, redactor: redactor, until: map[string]time.Time{}, held: map[string][]vault.Secret{}}
}

// Refresh reads the store if it has changed, which otherwise costs a few stat calls. An error means that
// there may be secrets that the redactor does not know. The version grows when old text deserves another look.
func (s *Secrets) Refresh() (version int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// A failure may pass without a trace in the stamp, so it is always tried again.
	if stamp := s.library.SecretsStamp(); stamp != s.stamp || s.version == 0 || s.problem != nil {
		s.stamp = stamp
		s.read()
	}
	now := time.Now()
	for value, until := range s.until {
		if !until.IsZero() && now.After(until) && !s.isHeld(value) {
			delete(s.until, value)
			s.redactor.Forget(value)
		}
	}
	return s.version, s.problem
}

// Distrust makes the next [Secrets.Refresh] read the store, whether or not it seems to have changed.
func (s *Secrets) Distrust() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stamp = ""
}

func (s *Secrets) read() {
	stored, err := s.library.Secrets()
	if s.version == 0 || (err == nil) != (s.problem == nil) {
		s.version++
	}
	s.problem = err
	for value, until := range s.until {
		if until.IsZero() && err == nil {
			s.until[value] = time.Now().Add(linger)
		}
	}
	s.add(stored, time.Time{})
}

// Remember masks values for a day, or for as long as they are stored.
func (s *Secrets) Remember(secrets []vault.Secret) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.add(secrets, time.Now().Add(linger))
}

// Hold is [Secrets.Remember], and also keeps the values masked until their holder lets go. They replace those that it held before.
func (s *Secrets) Hold(holder string, secrets []vault.Secret) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.held[holder] = secrets
	s.add(secrets, time.Now().Add(linger))
}

// Release lets a holder's values expire.
func (s *Secrets) Release(holder string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.held, holder)
}

func (s *Secrets) isHeld(value string) bool {
	for _, secrets := range s.held {
		if slices.ContainsFunc(secrets, func(secret vault.Secret) bool { return secret.Reveal() == value }) {
			return true
		}
	}
	return false
}

func (s *Secrets) add(secrets []vault.Secret, until time.Time) {
	var fresh []string
	for _, secret := range secrets {
		value := secret.Reveal()
		was, known := s.until[value]
		if !known {
			fresh = append(fresh, value)
		}
		if !known || !was.IsZero() {
			s.until[value] = until
		}
	}
	if fresh != nil {
		s.version++
		s.redactor.Add(fresh...)
	}
}
