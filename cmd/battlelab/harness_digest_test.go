//go:build harness

package main

import (
	"fmt"
	"testing"

	"battlelab/acp/acptest/model"
	"battlelab/acp/acptest/rig"
)

func TestHarnessIsRecappedAndHandsOffFromItsTerminal(t *testing.T) {
	t.Parallel()
	r := rig.New(t, "claude", rig.Asking)
	codex := r.Add("codex", rig.Asking)
	u := userOf(t, r).withSecret()
	endpoint := u.withDigests()
	r.Model.On("Name a fruit", model.Step{Text: "A quince, says " + storedSecret + "."})
	codex.On("Recent turns", model.Step{Text: "I have taken over."})

	w := u.open("--harness", "claude", "--terminal")
	w.WaitFor("○ idle")
	w.menu("j")
	w.send("Name a fruit")
	w.WaitFor("A quince", "1 turn", "○ idle")
	w.send("/recap")
	w.WaitFor("Recap  just now")
	w.send("/triage")
	w.WaitFor("Review  just now")
	wantIn(t, "what the endpoint got", endpoint.Received(), `{"role":"agent","text":"A quince, says [secret]."}`, `"screen":`)
	wantNotIn(t, "what the endpoint got", endpoint.Received(), storedSecret)

	w.send("/handoff")
	w.WaitFor("Hand off to")
	w.send("Codex")
	w.WaitFor("Quick: copy")
	w.Press("enter")
	w.WaitFor("First message to Codex")
	w.Press("ctrl+s")
	w.WaitFor("I have taken over.", "Done ·", "Taken from")
	got := codex.WaitFor(t, "Recent turns")
	want(t, "the times that Codex got the turns", got.Count("[user] Name a fruit\n\n[agent] A quince, says [secret]."), 1)
	wantNotIn(t, "what Codex got", string(got.Body), storedSecret)
	w.quit()
}

func TestHarnessNamesRecapsReviewsAndBriefs(t *testing.T) {
	t.Parallel()
	for _, id := range []string{"claude", "codex"} {
		t.Run(id, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t, id, rig.Defaults)
			u := userOf(t, r).withSecret().withScripted()
			u.configure("[ai]", fmt.Sprintf("harness = %q", id))
			u.run(0, "--harness", "scripted", "Greetings from "+storedSecret)
			r.Model.ScriptAsides()
			r.Model.On("Greetings from [secret]", model.Step{Text: everyDigest})
			w := u.open("--continue")
			w.WaitFor("a message resumes it")
			for command, shown := range map[string]string{"/wand": "for good ✎", "/recap": "The fix is in.", "/triage": "Pick a branch."} {
				w.send(command)
				w.WaitFor(shown)
			}
			w.send("/handoff")
			w.WaitFor("Hand off to")
			w.send("scripted")
			w.WaitFor("AI: have")
			w.Press("down", "enter")
			w.WaitFor("Half done.")
			want(t, "the secret was sent", r.Model.Saw(storedSecret), false)
		})
	}
}
