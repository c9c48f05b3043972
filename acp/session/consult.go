package session

import (
	"context"
	"os"
	"path/filepath"

	"battlelab/acp/harness"
)

// Consult puts a question to a harness in a throw-away conversation. It masks nothing, so it is for package assist alone.
func (m *Manager) Consult(ctx context.Context, harnessID string, question harness.Question) (string, error) {
	h, err := m.Catalog.Find(harnessID)
	if err != nil {
		return "", err
	}
	// Harnesses look for settings in the folders above theirs, and any user can write to the system's temporary one.
	dir := filepath.Join(m.Paths.State, "consult")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	if !m.admit() {
		return "", errClosed
	}
	defer m.running.Done()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(m.ctx, func() { cancel(errClosed) })()
	reply, err := h.Answer(ctx, m.launch(dir), question)
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	return reply, m.scrub(err)
}
