package session

import (
	"errors"
	"os"
	"slices"
	"sync"
	"time"

	"battlelab/store/registry"
)

// history is the sent messages that the registry does not have yet.
type history struct {
	saving sync.Mutex

	mu      sync.Mutex
	unsaved []registry.Sent
}

// remember adds a message to the sent history, without waiting for the disk.
func (m *Manager) remember(s *Session, message Message) {
	m.history.mu.Lock()
	defer m.history.mu.Unlock()
	m.history.unsaved = append(m.history.unsaved, registry.Sent{
		Session: s.id, Project: s.record.Project, Title: s.record.Title, At: time.Now(),
		Message: registry.Message{Text: message.Text, Images: message.Images, Author: message.Author, Command: message.Command},
	})
	m.background(func() { _ = m.saveHistory() }) // tried again at the next message, and reported at the close
}

func (m *Manager) unsavedHistory() []registry.Sent {
	m.history.mu.Lock()
	defer m.history.mu.Unlock()
	return slices.Clone(m.history.unsaved)
}

func (m *Manager) saveHistory() error {
	h := &m.history
	h.saving.Lock()
	defer h.saving.Unlock()
	unsaved := m.unsavedHistory()
	if len(unsaved) == 0 {
		return nil
	}
	if m.RefreshSecrets() != nil {
		return ErrWithheld
	}
	if err := m.registry.AddSent(m.maskSent(unsaved)); err != nil {
		return err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.unsaved = h.unsaved[len(unsaved):]
	return nil
}

func (m *Manager) maskSent(messages []registry.Sent) []registry.Sent {
	for i := range messages {
		messages[i].Text, messages[i].Title = m.Redactor.Mask(messages[i].Text), m.maskTitle(messages[i].Title)
	}
	return messages
}

// History lists the latest messages sent from any window or command, newest first.
// Their secrets are masked, but their text may hold control characters.
func (m *Manager) History(most int) ([]registry.Sent, error) {
	_ = m.RefreshSecrets() // a failure shows in SecretsProblem
	m.history.saving.Lock()
	defer m.history.saving.Unlock()
	messages := m.unsavedHistory()
	slices.Reverse(messages)
	if m.nothingStored() {
		return m.maskSent(messages), nil
	}
	stored, err := m.registry.Sent(most)
	return m.maskSent(append(messages, stored...)), err
}

// nothingStored spares a first run from making a registry only to read it.
func (m *Manager) nothingStored() bool {
	_, err := os.Stat(m.Paths.State)
	return errors.Is(err, os.ErrNotExist)
}
