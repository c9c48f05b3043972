package session

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"battlelab/acp/harness"
	"battlelab/store/registry"
	"battlelab/store/transcript"
)

// Check sees whether a harness is ready, and how it would start for this user.
func (m *Manager) Check(ctx context.Context, h harness.Harness) (harness.Report, error) {
	return look(ctx, m, h, h.Check)
}

// Offers asks a harness for its models and modes, and the efforts of one model ("" for its default).
// The text is the harness's own, and not clean.
func (m *Manager) Offers(ctx context.Context, h harness.Harness, model string) (transcript.Options, error) {
	return look(ctx, m, h, func(ctx context.Context, launch harness.Launch) (transcript.Options, error) {
		return h.Offers(ctx, launch, model)
	})
}

// look starts a harness for a second or two, in a folder of ours, so that no project's hooks or servers start for it.
func look[T any](ctx context.Context, m *Manager, h harness.Harness, see func(context.Context, harness.Launch) (T, error)) (seen T, err error) {
	if err := h.Installed(m.Env); err != nil {
		return seen, err
	}
	dir, err := m.checkDir()
	if err != nil {
		return seen, err
	}
	if !m.admit() {
		return seen, errClosed
	}
	defer m.running.Done()
	ctx, done := m.patiently(ctx)
	defer done()
	defer context.AfterFunc(m.ctx, done)()
	seen, err = see(ctx, m.launch(dir))
	return seen, m.scrub(err)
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
