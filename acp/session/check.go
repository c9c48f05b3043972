package session

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"battlelab/acp/harness"
	"battlelab/store/registry"
)

// Check sees whether a harness is ready, and how it would start for this user. It takes a second or
// two. It runs in a folder of ours, so that no project's hooks or servers start for a mere look.
func (m *Manager) Check(ctx context.Context, h harness.Harness) (harness.Report, error) {
	if err := h.Installed(m.Env); err != nil {
		return harness.Report{}, err
	}
	dir, err := m.checkDir()
	if err != nil {
		return harness.Report{}, err
	}
	if !m.admit() {
		return harness.Report{}, errClosed
	}
	defer m.running.Done()
	ctx, done := m.patiently(ctx)
	defer done()
	defer context.AfterFunc(m.ctx, done)()
	report, err := h.Check(ctx, m.launch(dir))
	return report, m.scrub(err)
}

func (m *Manager) checkDir() (string, error) {
	dir := filepath.Join(m.Paths.State, "check")
	return dir, os.MkdirAll(dir, 0o700)
}

func (m *Manager) launch(dir string) harness.Launch {
	return harness.Launch{Dir: dir, Env: m.Env, Version: m.Version, Redactor: m.Redactor, CanMask: func() bool { return m.glanceAtSecrets() == nil }}
}

func (m *Manager) patiently(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, m.Patience, fmt.Errorf("it gave no answer in %v", m.Patience))
}

// scrub makes an error that may quote a harness safe to show, and keeps a [*harness.NotReady] what it is.
func (m *Manager) scrub(err error) error {
	if err == nil || errors.Is(err, registry.ErrHeld) {
		return err
	}
	if problem, ok := errors.AsType[*harness.NotReady](err); ok {
		safe := *problem
		safe.Reason = m.Redactor.Text(safe.Reason)
		return &safe
	}
	return errors.New(m.Redactor.Text(err.Error()))
}
