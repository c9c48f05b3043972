//go:build harness

package main

import (
	"os"
	"path/filepath"
	"testing"

	"battlelab/acp/acptest/model"
	"battlelab/acp/acptest/rig"
)

func TestHarnessShellCountsAsAnAgent(t *testing.T) {
	eachHarness(t, rig.Defaults, func(t *testing.T, l lab) {
		l.model.On("Call for help", model.Step{Calls: model.Shell(binary + " run --harness " + l.harness + " hi 2> said.txt")}, model.Step{Text: "I tried."})
		l.run(0, "--harness", l.harness, "--allow", "Call for help")
		said, err := os.ReadFile(filepath.Join(l.project, "said.txt"))
		must(t, err)
		wantIn(t, "what the agent's command said", string(said), "needs the user's approval")
	})
}
