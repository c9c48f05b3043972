package session

import (
	"slices"

	"battlelab/store/registry"
)

// Draft is what the user last had in the session's composer.
func (s *Session) Draft() Message {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.draft
}

// SetDraft keeps what is in the session's composer.
func (s *Session) SetDraft(draft Message) { s.edit(func() { s.draft = draft }) }

// Same reports whether two messages have the same text and images.
func (m Message) Same(other Message) bool {
	return m.Text == other.Text && slices.Equal(m.Images, other.Images)
}

func (m *Manager) masked(message Message) registry.Message {
	return registry.Message{Text: m.Redactor.Mask(message.Text), Images: message.Images, Author: message.Author, Command: message.Command}
}

func (m *Manager) restored(stored registry.Message) Message {
	return Message{Text: m.Redactor.Mask(stored.Text), Images: stored.Images, Author: stored.Author, Command: stored.Command}
}

func sameQueued(a, b Queued) bool { return a.ID == b.ID }

// unsentWrites is the writes that are due of the draft and the queue. It needs both locks, and the writes the saver's.
func (s *Session) unsentWrites() (writes []func() error) {
	sv, m := &s.saver, s.manager
	if !s.stored && !sv.behind {
		return nil
	}
	if draft := s.draft; !draft.Same(sv.draft) {
		writes = append(writes, func() (err error) {
			if err = m.registry.SaveDraft(s.id, m.masked(draft)); err == nil {
				sv.draft, sv.ownDraft = draft, !draft.Same(Message{})
			}
			return err
		})
	}
	queue := slices.DeleteFunc(slices.Clone(s.queue), func(q Queued) bool { return q.Message.HasSecrets() })
	if s.elsewhere == nil && !slices.EqualFunc(queue, sv.queue, sameQueued) {
		writes = append(writes, func() (err error) {
			var messages []registry.Message
			for _, q := range queue {
				messages = append(messages, m.masked(q.Message))
			}
			if err = m.registry.SaveQueue(s.id, messages); err == nil {
				sv.queue = queue
			}
			return err
		})
	}
	return writes
}

// followDraft takes over the stored draft, which another window may have changed, unless that would lose an edit made here.
// It needs both locks.
func (s *Session) followDraft(stored registry.Message) {
	if sv := &s.saver; !sv.ownDraft && s.draft.Same(sv.draft) {
		s.draft = s.manager.restored(stored)
		sv.draft = s.draft
	}
}

// restoreQueue puts the stored queue, paused, in the place of what was last saved of ours.
func (s *Session) restoreQueue(stored []registry.Message) {
	unsaved := slices.DeleteFunc(s.queue, func(q Queued) bool {
		return slices.ContainsFunc(s.saver.queue, func(saved Queued) bool { return sameQueued(q, saved) })
	})
	s.queue = nil
	for _, message := range stored {
		s.queue = append(s.queue, s.number(s.manager.restored(message)))
	}
	s.pauseQueue()
	s.saver.queue, s.queue = s.queue, slices.Concat(s.queue, unsaved)
}

// Unkept lists what would be lost if this process ended now.
func (s *Session) Unkept() (lost []string) {
	status := s.Status()
	keeps := (status.Stored || status.started) && s.manager.logs(status.Project)
	if status.HasDraft && !keeps {
		lost = append(lost, "a draft")
	}
	if slices.ContainsFunc(status.Queue, func(q Queued) bool { return !keeps || status.Elsewhere != nil || q.Message.HasSecrets() }) {
		lost = append(lost, "a queued message")
	}
	if status.Unsaved != nil {
		lost = append(lost, "text that could not be stored")
	}
	return lost
}
