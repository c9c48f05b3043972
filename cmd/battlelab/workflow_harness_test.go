//go:build harness

package main

import (
	"testing"

	"battlelab/acp/acptest/model"
	"battlelab/acp/acptest/rig"
)

func TestAWorkflowAcrossTwoHarnessesIsKilledAndContinued(t *testing.T) {
	t.Parallel()
	r := rig.New(t, "claude", rig.Asking)
	claude, codex, u := r.Model, r.Add("codex", rig.Asking), userOf(t, r)
	u.withRelay("claude", "codex")
	hold := model.NewHold("well.")
	claude.On("Write of pears", model.Step{Text: "A pear poem."})
	codex.On("Check this: A pear poem.", model.Step{Text: "It scans ", Hold: hold})

	cmd := u.command("workflow", "run", "relay", "--set", "topic=pears")
	must(t, cmd.Start())
	hold.WaitReached(t)
	want(t, "the state while it runs", u.onlyRun().State, "running")
	must(t, cmd.Process.Kill())
	_ = cmd.Wait() // it was killed
	paused, asked := u.onlyRun(), len(claude.Requests())
	want(t, "the run", paused.State+" "+paused.Members[0].State+" "+paused.Members[1].State, "paused done paused")

	hold.Release()
	done := decode[workflowRun](t, u.call(0, "workflow", "continue", paused.ID, "--json").stdout)
	want(t, "the result", done.Result["checker"], "It scans well.")
	want(t, "the writer's session", done.Members[0].Session, paused.Members[0].Session)
	want(t, "the requests to the writer's model", len(claude.Requests()), asked)
	u.wantNoProcess()
}
