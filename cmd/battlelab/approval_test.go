package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"battlelab/acp/acptest/mock"
)

// as is the user's account with an agent's environment, as its shell has it.
func (u *user) as(agent *mock.Agent) *user {
	return userAt(u.t, u.paths.Home, u.project, slices.Clone(agent.Env))
}

func (w window) review(texts ...string) {
	w.t.Helper()
	w.WaitGone("Refuse") // the last request's sheet may still be drawn, and be what needs the user
	w.WaitFor("1 needs you", "an agent asks")
	w.menu("v")
	w.WaitFor(append(texts, "Refuse", "Allow once")...)
}

func TestAnAgentsSendNeedsApproval(t *testing.T) {
	u := newUser(t)
	w, agent := u.openWorking()
	send := func(text string) *job {
		return u.as(agent).startJob("session", "send", sessionOf(agent), text, "--no-wait")
	}

	refused := send("/clear it all")
	w.WaitFor("1 needs you")
	w.enqueue("yes") // typing goes on as if nothing had been asked
	w.review("send this message?", `mock in "Get to work"`, "~/project", "/clear it all")
	w.Type("y")
	w.Press("enter")
	wantIn(t, "what the agent is told", refused.finish(1).stderr, "refused")

	withdrawn := send("never mind")
	w.review("never mind")
	must(t, withdrawn.cmd.Process.Signal(os.Interrupt))
	withdrawn.finish(1)
	wantNotIn(t, "the screen", w.WaitFor("withdrawn"), "needs you")
	w.Press("down", "enter")

	allowed := send("/compact")
	w.review("/compact")
	w.Press("down", "enter")
	allowed.finish(0)
	for _, prompt := range []string{"yes", "\u200b/compact"} {
		agent.EndTurn("end_turn")
		want(t, "the prompt", agent.Prompt().Text(), prompt)
	}
	w.WaitFor("from an agent")

	wantIn(t, "waiting for itself", u.as(agent).call(1, "session", "wait", sessionOf(agent)).stderr, "its own session")
	huge := u.as(agent).pipe(strings.Repeat("x", 300<<10), 1, "session", "send", sessionOf(agent), "-", "--no-wait")
	wantIn(t, "a message too long to read", huge.stderr, "256 KiB")
}

func TestAnAgentsLaunchResumeAndArchiveNeedApproval(t *testing.T) {
	u := newUser(t).withScripted()
	w, agent := u.openWorking()
	both := func(args []string, texts ...string) printed {
		t.Helper()
		before := u.call(0, "session", "list", "--json").stdout
		refused := u.as(agent).startJob(args...)
		w.review(texts...)
		w.Press("enter")
		refused.finish(1)
		want(t, "the sessions after a refusal", u.call(0, "session", "list", "--json").stdout, before)

		allowed := u.as(agent).startJob(args...)
		w.review(texts...)
		w.Press("down", "enter")
		return allowed.finish(0)
	}
	launch := []string{"run", "--json", "--harness", "scripted", "--mode", "plan", "--allow", "child's task"}
	id := decode[ran](t, both(launch, "start a session?", "scripted", "plan, with --allow", "acts without asking", "child's task").stdout).Session
	want(t, "the author", u.showSession(id).Entries[0].Author, "agent")
	wantIn(t, "the reply", both([]string{"session", "send", id, "more words"}, "resume a session", "more words").stdout, "more words")
	both([]string{"session", "archive", id}, "archive a session?")
	want(t, "the state", u.showSession(id).State, "archived")

	own := u.as(agent).startJob("session", "archive", sessionOf(agent), "--yes")
	w.review("archive a session?", "the turn")
	w.Press("enter")
	own.finish(1)
	want(t, "the harness runs", mock.Alive(agent.PID), true)
}

func TestAnAgentWithNoWorkbenchIsRefused(t *testing.T) {
	u := newUser(t).withScripted()
	program := u.addMock()
	run := u.startJob("run", "--harness", "mock", "hello")
	agent := program.Accept()
	agent.Open()
	agent.Prompt()
	wantIn(t, "the reason", u.as(agent).call(1, "run", "--harness", "scripted", "hi").stderr, "approval", "no workbench")
	want(t, "the sessions", len(u.listSessions()), 1)

	wait := u.startJob("session", "wait", sessionOf(agent))
	wait.waitToSay("waiting for another command")
	agent.Say("Finished.")
	agent.EndTurn("end_turn")
	run.finish(0)
	want(t, "what wait prints", wait.finish(0).stdout, "Finished.\n")
}
