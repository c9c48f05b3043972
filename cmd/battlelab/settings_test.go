package main

import (
	"testing"

	"battlelab/acp/acptest/terminal"
)

func TestMistakesInTheSettingsAreLocated(t *testing.T) {
	for name, tc := range map[string]struct{ table, line, says string }{
		"unknown action":  {"[keys]", `"workbench.qiut" = ["ctrl+x"]`, "workbench.qiut"},
		"not a key":       {"[keys]", `"workbench.quit" = 7`, "workbench.quit"},
		"misspelt key":    {"[keys]", `"workbench.quit" = ["ctlr+x"]`, "ctlr+x"},
		"unknown setting": {"[harness.claude]", `apc = ["x"]`, "harness.claude.apc"},
		"unknown harness": {"[loadout.careful]", `harness = "cluade"`, "cluade"},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			u.configure(tc.table, tc.line)
			complaint := u.call(1, "doctor").stderr
			wantIn(t, "the doctor's complaint", complaint, "battlelab.toml, line 2", tc.says)

			term := terminal.Start(t, u.command(), 400, 24)
			want(t, "the workbench's exit status", term.WaitExit().ExitCode(), 1)
			wantIn(t, "the workbench's complaint", term.Screen()+"\n", complaint)
		})
	}
}
