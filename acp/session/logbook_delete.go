package session

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"battlelab/store/registry"
	"battlelab/store/transcript"
)

// Running is [Session.Running] for a session that this process may not have opened.
func (m *Manager) Running(id string) []string {
	if s := m.opened(id); s != nil {
		return s.Running()
	}
	return nil
}

// Delete ends a session's processes and removes all that we keep of it, for good. The harness's own copy stays.
func (m *Manager) Delete(ctx context.Context, id string) error {
	if m.opened(id) == nil {
		record, err := m.registry.Find(id)
		if err != nil {
			return err
		}
		id = record.ID
	}
	s := m.opened(id)
	if s != nil {
		if err := s.Detach(ctx); err != nil {
			return err
		}
	}
	hold, err := m.hold(id)
	if err != nil {
		return err
	}
	defer hold.Close()
	entries, _ := m.registry.Transcript(id) // one that cannot be read can still be deleted
	if s != nil {
		entries = append(entries, s.Entries()...)
		s.disown()
	}
	m.dropHistory(id)
	err = m.registry.Delete(hold)
	if _, gone := m.registry.Find(id); gone == nil {
		return err
	}
	m.forget(id)
	return errors.Join(err, remove(m.logPath(id)), m.removePictures(entries))
}

// disown keeps a failed save from being tried again, and a new start from storing the session anew.
func (s *Session) disown() {
	s.saver.Lock()
	defer s.saver.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.saver.behind, s.saver.record.ID, s.stored = false, s.id, true
}

func (m *Manager) dropHistory(id string) {
	h := &m.history
	h.saving.Lock()
	defer h.saving.Unlock()
	h.mu.Lock()
	defer h.mu.Unlock()
	h.unsaved = slices.DeleteFunc(h.unsaved, func(sent registry.Sent) bool { return sent.Session == id })
}

// removePictures removes those that an agent sent, unless another session has them too.
func (m *Manager) removePictures(entries []transcript.Entry) (err error) {
	for _, entry := range entries {
		for _, image := range entry.Images {
			if filepath.Dir(image.Path) != filepath.Join(m.Paths.State, "images") {
				continue
			}
			shared, failure := m.registry.Mentions(image.Path)
			if failure == nil && !shared {
				failure = remove(image.Path)
			}
			err = errors.Join(err, failure)
		}
	}
	return err
}

func remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
