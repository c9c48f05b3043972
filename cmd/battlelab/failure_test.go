package main

import (
	"testing"

	"battlelab/acp/acptest/mock"
)

func TestHarnessThatDiesSaysWhy(t *testing.T) {
	w, agent := newUser(t).openWorking()
	w.enqueue("then deploy")
	agent.Stderr("panic: out of cheese\n")
	agent.Exit(3)
	w.WaitFor("On it.", "exit status 3", "panic: out of cheese", "try again", "paused then deploy")
}

func TestFailedStartCanBeTriedAgain(t *testing.T) {
	u := newUser(t)
	program := u.addMock()
	w := u.open("--harness", "mock")
	first := program.Accept()
	first.Stderr("bad config\n")
	first.Exit(1)
	w.WaitFor("did not start", "bad config")
	w.menu("s")
	program.Accept().Open()
	w.WaitFor("idle")
	w.WaitGone("bad config")
}

func TestMissingHarnessLeavesNoSession(t *testing.T) {
	u := newUser(t)
	w := u.open("--harness", "codex")
	w.WaitFor("Codex is not installed", "npm install -g @agentclientprotocol/codex-acp")
	w.quit()
	u.call(1, "run", "--harness", "codex", "Hello")

	u.withScripted().run(0, "--harness", "scripted", "The only one")
	wantNotIn(t, "the rail", u.open().WaitFor("The only one"), "CX")
}

func TestIgnoredCancelCanBeForced(t *testing.T) {
	w, agent := newUser(t).openWorking()
	agent.Linger()
	w.Press("esc")
	agent.Expect("session/cancel")
	w.WaitFor("it ignores the cancel", "x stops it")
	w.menu("x")
	w.WaitFor("Cancelled", "detached")
	want(t, "the harness is alive", mock.Alive(agent.PID), false)
}
