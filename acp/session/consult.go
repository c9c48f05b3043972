package session

import (
	"context"
	"fmt"

	"battlelab/acp/harness"
)

// Consult puts a question to a harness in a throw-away conversation. It masks nothing, so it is for package assist alone.
func (m *Manager) Consult(_ context.Context, harnessID string, _ harness.Question) (string, error) {
	return "", fmt.Errorf("%s cannot serve as the model", harnessID)
}
