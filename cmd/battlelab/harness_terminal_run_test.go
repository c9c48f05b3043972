//go:build harness

package main

import (
	"testing"

	"battlelab/acp/acptest/model"
	"battlelab/acp/acptest/rig"
)

func TestHarnessRunsInItsOwnUIWithoutAScreen(t *testing.T) {
	eachHarness(t, rig.Defaults, func(t *testing.T, l lab) {
		l.model.On("Name a fruit", model.Step{Text: "A quince."})
		first := l.run(0, "--harness", l.harness, "--terminal", "Name a fruit")
		want(t, "the reply", first.Reply, "A quince.")
		want(t, "the stop reason", first.StopReason, "end_turn")

		for _, attempt := range []struct {
			file  string
			flags []string
		}{{"refused.txt", nil}, {"allowed.txt", []string{"--allow"}}} {
			l.model.On("Make "+attempt.file, model.Step{Calls: model.Shell("touch " + attempt.file)}, model.Step{Text: "I tried."})
			l.run(0, append(attempt.flags, "--resume", first.Session, "Make "+attempt.file)...)
			want(t, attempt.file+" exists", l.hasFile(attempt.file), attempt.flags != nil)
		}
		wantIn(t, "what the model got", string(l.model.WaitFor(t, "Make allowed.txt").Body), "A quince.")
		l.wantNoProcess()
	})
}

func TestARunThatMeetsADialogShowsIt(t *testing.T) {
	u := userOf(t, rig.New(t, "claude", rig.Defaults))
	untrusted := t.TempDir()
	failure := u.call(1, "run", "--harness", "claude", "--terminal", "--dir", untrusted, "hello").stderr
	wantIn(t, "the failure", failure, "only you can answer")
	wantIn(t, "the screen in it", failure, "trust")
}
