package session

import (
	"context"

	"battlelab/acp/harness"
	"battlelab/store/transcript"
)

// Offers asks a harness for its models and modes, and the efforts of one model ("" for its default).
// Like [Manager.Check], it takes a second or two and runs in a folder of ours. The text is the harness's own, and not clean.
func (m *Manager) Offers(ctx context.Context, h harness.Harness, model string) (transcript.Options, error) {
	if err := h.Installed(m.Env); err != nil {
		return nil, err
	}
	dir, err := m.checkDir()
	if err != nil {
		return nil, err
	}
	if !m.admit() {
		return nil, errClosed
	}
	defer m.running.Done()
	ctx, done := m.patiently(ctx)
	defer done()
	defer context.AfterFunc(m.ctx, done)()
	options, err := h.Offers(ctx, m.launch(dir), model)
	return options, m.scrub(err)
}
