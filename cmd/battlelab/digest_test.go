package main

import (
	"net/http"
	"testing"

	"battlelab/acp/acptest/endpoint"
)

// everyDigest answers the wand, a recap, a review and a handoff.
const everyDigest = `{"title": "Fix the checkout total for good today", "lines": ["Asked for a fix.", "The fix is in."],
	"summary": "It has stopped.", "intervention_required": true, "reason": "Pick a branch.",
	"state": "Half done.", "open_items": ["The rounding"], "next_steps": ["Add a test"]}`

func (u *user) withDigests() *endpoint.Server {
	model := endpoint.Start(u.t)
	model.Says(everyDigest)
	u.configure(model.Settings())
	return model
}

func TestTheWandNamesASession(t *testing.T) {
	u := newUser(t).withSecret()
	model := u.withDigests()
	w, agent := u.openWorking()
	leakSecret(agent)
	w.WaitFor("as stored", "✎ ✦")
	w.ClickOn("✦")
	w.WaitFor("Fix the checkout total for good ✎")
	want(t, "the model", model.Calls()[0].Model, "small")
	wantIn(t, "what was sent", model.Received(), "The token is [secret]")
	wantNotIn(t, "what was sent", model.Received(), storedSecret)
}

func TestNotesOutlastARestartAndAFailure(t *testing.T) {
	u := newUser(t).withScripted()
	model := u.withDigests()
	u.run(0, "--harness", "scripted", "hello")
	w := u.openSized(80, 24, "--continue")
	w.WaitFor("a message resumes it")
	w.menu("o")
	w.WaitFor("/recap asks for it", "/triage asks for it")
	w.menu("o")
	w.send("/recap")
	w.WaitFor("Recap  just now", "- The fix is in.")
	w.send("/triage")
	w.WaitFor("Review  just now", "Needs you. Pick a branch.")
	w.Press("alt+pgdown")
	w.WaitFor("Directory")
	w.quit()

	w = u.open("--continue")
	w.WaitFor("The fix is in.", "Pick a branch.")
	w.send("/recap")
	w.WaitFor("Nothing has changed")
	want(t, "the calls", len(model.Calls()), 2)
	w.menu("s")
	wantNotIn(t, "a session that was only resumed", w.WaitFor("idle"), "out of date")

	w.send("hello again")
	w.WaitFor("Recap  out of date", "Review  out of date")
	model.Handle(func(w http.ResponseWriter, _ *http.Request, _ endpoint.Call) { w.WriteHeader(http.StatusUnauthorized) })
	w.send("/recap")
	w.WaitFor("401")
	w.Press("esc")
	w.WaitGone("401")
	w.WaitFor("Recap  out of date", "The fix is in.")
}

func TestAHandoffIsEditedMaskedSentOnceAndLinked(t *testing.T) {
	u := newUser(t).withSecret().withScripted()
	program := u.addMock()
	u.configure("[loadout.second]", `harness = "mock"`)
	u.run(0, "--harness", "scripted", "hello "+storedSecret)
	w := u.open("--continue")
	w.WaitFor("a message resumes it")
	w.send("/rename Source")
	w.WaitFor("Source ✎")
	w.send("/handoff")
	w.WaitFor("Hand off to", "a loadout of")
	w.send("second")
	w.WaitFor("Quick: copy")
	w.Press("enter")
	w.WaitFor("First message to second")
	w.Paste("\npasted " + storedSecret + " and [secret: deploy_token]")
	w.Type(" typed " + storedSecret + " end")
	w.WaitFor("pasted [secret] and [secret] typed [secret] end")
	w.Press("ctrl+s", "ctrl+s")
	agent := program.Accept()
	agent.Open()
	got := agent.Prompt().Text()
	wantIn(t, "the prompt", got, "# Handoff\n", "Title: Source", "[user] hello [secret]", "[agent] ", "pasted [secret] and [secret] typed [secret] end")
	wantNotIn(t, "the prompt", got, storedSecret)
	agent.EndTurn("end_turn")
	w.WaitFor("from a handoff", "Taken from Source", "idle")
	w.send("/linked")
	w.WaitFor("Handed to  Source (handoff)")
	w.quit()
	want(t, "the sessions", len(u.listSessions()), 2)
	u.wantSecretsNotStored("pasted [secret]")

	w = u.open()
	w.WaitFor("Source ✎", "Handed to  Source (handoff)")
	w.send("/linked")
	w.WaitFor("Taken from Source")
}

func TestAnAIHandoffFromAProgramsScreen(t *testing.T) {
	u := newUser(t).withSecret()
	model, program := u.withDigests(), u.addMock()
	w := u.openProgram("echo ready with " + storedSecret + "; exec cat")
	w.Resize(80, 24)
	w.menu("j")
	w.send("/handoff")
	w.WaitFor("Hand off to")
	w.send("mock")
	w.WaitFor("AI: have")
	w.Press("down", "enter")
	w.WaitFor("Half done.", "- Add a test")
	w.Press("ctrl+s")
	agent := program.Accept()
	agent.Open()
	wantIn(t, "the prompt", agent.Prompt().Text(), "## State\n\nHalf done.")
	wantIn(t, "what was sent", model.Received(), "ready with [secret]")
	wantNotIn(t, "what was sent", model.Received(), storedSecret)
}
