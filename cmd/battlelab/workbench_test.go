package main

import (
	"testing"

	"battlelab/acp/acptest/mock"
)

func TestEmptyWorkbenchSaysWhatToDo(t *testing.T) {
	w := newUser(t).openSized(80, 24)
	w.WaitFor("No sessions yet.", "start a session", "battlelab demo")
	w.Press("ctrl+n")
	w.WaitFor("Claude Code is not installed", "npm install -g @agentclientprotocol/claude-agent-acp")
	w.Press("enter", "esc")
	w.WaitGone("New session")
	w.WaitFor("No sessions yet.")
	w.quit()
}

func TestNewSessionInAnotherDirectory(t *testing.T) {
	u := newUser(t).withScripted()
	u.folder("warehouse")
	w := u.open()
	w.Press("ctrl+n")
	w.WaitFor("New session", "Ready")
	w.Press("ctrl+u")
	w.Type("~/ware")
	w.Press("tab")
	w.WaitFor("~/warehouse/")
	w.Press("enter")
	w.WaitFor("Message scripted", "~/warehouse", "idle")
}

func TestModeCyclesAndIsMarked(t *testing.T) {
	const mark = "acts without asking"
	w := newUser(t).withScripted().open("--harness", "scripted")
	wantNotIn(t, "the screen", w.WaitFor("Default mode", "Medium effort", "idle"), mark)
	w.Press("shift+tab")
	wantNotIn(t, "the screen", w.WaitFor("Plan mode"), mark)
	w.Press("shift+tab")
	w.WaitFor("Auto mode", mark)
	w.send("fix it")
	w.WaitFor("The tests pass.")

	w.menu("d")
	w.send("Default")
	w.WaitFor("Default mode")
	w.WaitGone(mark)
}

func TestTwoSessionsAtOnce(t *testing.T) {
	u := newUser(t).withScripted()
	w, agent := u.openWorking()
	w.Press("ctrl+n")
	w.ClickOn("SC scripted")
	w.WaitFor("Ready")
	w.Press("enter")
	w.WaitFor("Message scripted")
	w.send("a long one")
	w.WaitFor("Watch incoming orders")

	agent.Ask(0, removeBuild)
	wantNotIn(t, "the other session's screen", w.WaitFor("1 needs you"), "rm -r build")
	w.menu("a")
	w.answer("$ rm -r build")
	want(t, "the answer", agent.Chosen(0), "allow")
	w.WaitGone("needs you")
	agent.EndTurn("end_turn")
	w.WaitFor("idle", "working")

	w.Press("ctrl+p")
	w.send("Watch the orders")
	w.WaitFor("Watch incoming orders", "Message scripted")
}

func TestRunLeavesASessionInTheRail(t *testing.T) {
	u := newUser(t)
	program := u.addMock()
	program.Serve(func(agent *mock.Agent) {
		agent.Hello(mock.Capable)
		opening := agent.Next()
		agent.Reply(opening, `{"sessionId":"s1"}`)
		agent.Prompt()
		agent.Say("Reached by " + opening.Method)
		agent.EndTurn("end_turn")
	})
	u.run(0, "--harness", "mock", "Sent by a script")

	w := u.open()
	w.WaitFor("Sent by a script", "detached")
	w.Press("enter")
	w.WaitFor("› Sent by a script", "Reached by session/new")
	w.send("Carry on")
	w.WaitFor("Reached by session/new", "Reached by session/load", "idle")
}
