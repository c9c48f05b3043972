//go:build harness

package rig_test

import (
	"testing"

	"battlelab/acp/acptest/model"
	"battlelab/acp/acptest/rig"
	"battlelab/acp/acptest/terminal"
)

func TestNativeInterfacesShowNoFirstRunScreen(t *testing.T) {
	interfaces := map[string]struct{ promptFlag, ready string }{
		"claude":   {"--", "for shortcuts"},
		"codex":    {"--", "for shortcuts"},
		"opencode": {"--prompt", "ctrl+p commands"},
		"gemini":   {"-i", "Type your message"},
		"qwen":     {"-i", "Type your message"},
	}
	for _, name := range rig.Harnesses {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t, name, rig.Asking)
			r.Model.On("greet me", model.Step{Text: "Hello from the script."})
			term := terminal.Start(t, r.Command(name, interfaces[name].promptFlag, "greet me"), 120, 40)
			term.WaitFor("Hello from the script.", interfaces[name].ready)
		})
	}
}
