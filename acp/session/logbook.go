package session

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"battlelab/redact"
	"battlelab/store/registry"
	"battlelab/store/transcript"
)

// Entries is the whole conversation as it is now, with the known secrets masked.
func (s *Session) Entries() []transcript.Entry {
	s.mu.Lock()
	defer s.mu.Unlock()
	entries, _ := s.root.Since(0)
	return entries
}

// Read gives a session's status and entries without keeping it open. It fails rather than leave a secret unmasked.
func (m *Manager) Read(id string) (Status, []transcript.Entry, error) {
	if err := m.knowSecrets(); err != nil {
		return Status{}, nil, err
	}
	s := m.opened(id)
	if s == nil {
		s = m.newSession(registry.Session{ID: id})
	}
	if err := s.reload(); err != nil {
		return Status{}, nil, err
	}
	return s.Status(), s.Entries(), nil
}

// Hit is a match, with its session described as detached.
type Hit struct {
	registry.Hit
	Status Status
}

// Search finds the latest entries and titles that match, in every stored session.
func (m *Manager) Search(ctx context.Context, query registry.Query) ([]Hit, error) {
	if err := m.knowSecrets(); err != nil || m.nothingStored() {
		return nil, err
	}
	found, err := m.registry.Search(ctx, query, registry.Masks{Text: m.Redactor.Mask, Title: m.maskTitle})
	if err != nil {
		return nil, err
	}
	hits := make([]Hit, len(found))
	for i, hit := range found {
		hits[i] = Hit{hit, m.describe(hit.Session)}
	}
	return hits, nil
}

// Projects lists the projects for which something was chosen.
func (m *Manager) Projects() ([]registry.Project, error) {
	if m.nothingStored() {
		return nil, nil
	}
	return m.registry.Projects()
}

// ProjectOf is the project that a directory belongs to. The directory need not exist any more.
func ProjectOf(dir string) (string, error) {
	resolved, err := Directory(dir)
	if err != nil {
		return filepath.Abs(dir)
	}
	return projectOf(resolved), nil
}

// logs reports whether a project's harnesses may have what they print kept. It asks each time, since any process may change that.
func (m *Manager) logs(project string) bool {
	if m.nothingStored() {
		return true
	}
	unlogged, err := m.registry.Unlogged(project)
	return err == nil && !unlogged
}

func (m *Manager) logPath(id string) string { return filepath.Join(m.Paths.State, "logs", id+".log") }

func (m *Manager) knowSecrets() error {
	if err := m.RefreshSecrets(); err != nil {
		return fmt.Errorf("the secrets to mask cannot be read: %w", err)
	}
	return nil
}

// maskTitle also masks the start of a secret at which a long title was cut before the secret was known.
func (m *Manager) maskTitle(title string) string {
	const telling = 6 // bytes
	if start, cut := strings.CutSuffix(title, "…"); cut {
		if safe := m.Redactor.Stream().Write(start).Text; len(m.Redactor.Text(start))-len(safe) >= telling {
			return safe + redact.Placeholder + "…"
		}
	}
	return m.Redactor.Text(title)
}
