//go:build harness

package main

import (
	"strings"
	"testing"

	"battlelab/acp/acptest/endpoint"
	"battlelab/acp/acptest/model"
	"battlelab/acp/acptest/rig"
)

func TestHarnessTakesAMissionFromATemplateToReview(t *testing.T) {
	t.Parallel()
	r := rig.New(t, "claude", rig.Defaults)
	u, ai := userOf(t, r), endpoint.Start(t)
	u.configure("[loadout.careful]", `harness = "claude"`, `mode = "default"`, ai.Settings())
	u.saveTemplate("Make a file", "Please create {{file}} for me", "file")
	ai.Answers(func(call endpoint.Call) string {
		if strings.Contains(call.Input, "objectives_to_judge") {
			return `{"rulings": [{"objective": 1, "verdict": "met", "confidence": 1, "evidence": 1, "quote": "GOOD MORNING", "reason": "It greets."}]}`
		}
		return `{"objectives": [{"text": "The file is there", "command": "test -s made.txt"}, {"text": "It shouts a greeting"}],
			"loadout": 1, "why": "It asks first.", "message": "Write the greeting"}`
	})
	r.Model.On("Write the greeting", model.Step{Text: "It is done, and says GOOD MORNING."})
	r.Model.On("not met yet", model.Step{Calls: model.Shell("echo good morning | tr a-z A-Z | tee made.txt")}, model.Step{Text: "Now it is."})

	w := u.openSized(80, 24)
	w.menu("4")
	w.WaitFor("No missions yet")
	w.Press("n", "ctrl+t")
	w.fillTemplate("Make a file", "made.txt", "Insert into mission brief")
	w.WaitGone("Insert into mission brief")
	w.WaitFor("New mission", "Please create made.txt for me")
	want(t, "calls before START", len(ai.Calls()), 0)
	w.Press("ctrl+s")
	w.WaitFor("command not accepted", "It asks first.")
	w.Press("d")
	w.WaitFor("Accept the command", "$ test -s made.txt")
	w.Press("y")

	w.WaitFor("running, needs you", "1 needs you", "Settings")
	w.Press("enter")
	w.answer("Run this command?")
	w.WaitFor("Now it is.")
	w.menu("4")
	w.WaitFor("Review the work", "2 of 2", "> GOOD MORNING")
	w.quit()

	listed := decode[[]listedMission](t, u.call(0, "mission", "list", "--json").stdout)
	want(t, "the state", listed[0].State, "review")
	wantIn(t, "the mission", u.call(0, "mission", "show", listed[0].ID[:5]).stdout, "[met] The file is there", "Objective 2: could not check", "It moved to review")
}
