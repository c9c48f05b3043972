package session

import (
	"context"
	"slices"
	"weak"

	"battlelab/store/transcript"
)

// Update is a session's present state, and the entries that changed since the subscriber's last update for it.
type Update struct {
	Session *Session
	Status  Status
	Entries []transcript.Entry
}

// Subscription follows every session of a manager. It holds no queue, only a note of what has
// changed, so a subscriber that looks less often gets larger updates and misses nothing.
type Subscription struct {
	manager *Manager
	wake    chan struct{}
	changed []*Session // guarded by the manager
	seen    map[weak.Pointer[Session]]transcript.Revision
}

// Subscribe starts following the sessions, beginning with all that there is of those already open.
func (m *Manager) Subscribe() *Subscription {
	sub := &Subscription{manager: m, wake: make(chan struct{}, 1), seen: map[weak.Pointer[Session]]transcript.Revision{}}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.subscriptions = append(m.subscriptions, sub)
	for _, s := range m.sessions.all() {
		sub.note(s)
	}
	return sub
}

// Close ends the subscription.
func (sub *Subscription) Close() {
	m := sub.manager
	m.mu.Lock()
	defer m.mu.Unlock()
	m.subscriptions = slices.DeleteFunc(m.subscriptions, func(other *Subscription) bool { return other == sub })
}

// Next waits until something has changed. Call it from one goroutine at a time.
func (sub *Subscription) Next(ctx context.Context) ([]Update, error) {
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case <-sub.wake:
	}
	sub.manager.mu.Lock()
	changed := sub.changed
	sub.changed = nil
	sub.manager.mu.Unlock()

	updates := make([]Update, len(changed))
	for i, s := range changed {
		if err := sub.manager.confine(func() { updates[i] = sub.update(s) }); err != nil {
			updates[i] = s.unreadable(err)
		}
	}
	return updates, nil
}

func (sub *Subscription) update(s *Session) Update {
	s.mu.Lock()
	defer s.mu.Unlock()
	update, key := Update{Session: s, Status: s.status()}, weak.Make(s)
	update.Entries, sub.seen[key] = s.root.Since(sub.seen[key])
	return update
}

// unreadable ends a session whose state cannot be told, and says so with what can.
func (s *Session) unreadable(err error) Update {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.link != nil {
		s.link.stop(err)
	}
	status := s.manager.describe(s.record)
	status.State, status.Problem = Failed, err
	return Update{Session: s, Status: status}
}

func (sub *Subscription) note(s *Session) {
	if slices.Contains(sub.changed, s) {
		return
	}
	sub.changed = append(sub.changed, s)
	sub.rouse()
}

func (sub *Subscription) rouse() {
	select {
	case sub.wake <- struct{}{}:
	default:
	}
}

func (m *Manager) publish(s *Session) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.sessions.get(s.id) != s {
		return
	}
	for _, sub := range m.subscriptions {
		sub.note(s)
	}
}
