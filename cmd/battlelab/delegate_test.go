package main

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestADelegateAsksAnswersAndStaysInTheTree(t *testing.T) {
	for _, size := range [][2]int{{160, 45}, {80, 24}} {
		t.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(t *testing.T) {
			u := newUser(t)
			program := u.addMock()
			w := u.openSized(size[0], size[1], "--harness", "mock")
			parent := program.Accept()
			parent.Open()
			w.WaitFor("idle")
			w.send("/rename Lead")
			w.send("/delegate Count")
			kid := program.Accept()
			kid.Open()
			want(t, "the task", kid.Prompt().Text(), "Count")
			wantNotIn(t, "the screen", w.WaitFor("├●1", "1 running below"), "Count")

			kid.Ask(1, `{"toolCallId": "ls", "title": "List them"}`)
			w.WaitFor("1 needs you", "needs you Count", "goes there")
			w.menu("a")
			w.WaitFor("List them")
			w.menu("g")
			w.WaitFor("! Count")
			w.Press("ctrl+x")
			wantIn(t, "the report", parent.Prompt().Text(), "“Count”", "was stopped")
			parent.EndTurn("end_turn")
			w.WaitGone("needs you")
			w.menu("g")
			w.send("/linked")
			w.WaitFor("« The delegate “Count”")
			w.quit()

			w = u.openSized(size[0], size[1], "--continue")
			w.WaitFor("├○1", "« The delegate")
			w.menu("g")
			w.Press("down", "enter", "down", "enter")
			w.WaitFor("› Count")
		})
	}
}

func TestASpawnInAnotherProjectHasARowThereToo(t *testing.T) {
	u := newUser(t).withScripted()
	u.folder("depot")
	w := u.openSized(160, 45, "--harness", "scripted")
	w.WaitFor("idle")
	w.send("/spawn --dir nowhere Sweep")
	w.WaitFor("does not exist", "/spawn --dir nowhere Sweep")
	w.Press("ctrl+c")
	w.send("/spawn --dir ../depot")
	w.WaitFor("Spawn a session", "../depot")
	w.send("long")
	w.WaitFor("├●1", "working below", "Watch the orders")
	w.menu("g")
	w.WaitUntil("the project in the tree and as a group", func(screen string) bool { return strings.Count(screen, " depot") == 2 })
}

func TestAnAnswerOutlivesAKilledWorkbench(t *testing.T) {
	u := newUser(t)
	program := u.addMock()
	w := u.openSized(160, 45, "--harness", "mock")
	program.Accept().Open()
	w.WaitFor("idle")
	w.send("/delegate Count")
	kid := program.Accept()
	kid.Open()
	kid.Prompt()
	w.Signal(os.Kill)
	w.WaitExit()

	w = u.openSized(160, 45, "--continue")
	w.WaitFor("├○1")
	w.menu("g")
	w.WaitFor("cut off")
	w.Press("down", "enter")
	w.WaitFor("› Count", "Parent")
	w.send("Go on")
	kid = program.Accept()
	kid.Hello(`"agentCapabilities": {"loadSession": true}`)
	kid.Reply(kid.Expect("session/load"), "{}")
	kid.Prompt()
	w.WaitFor("├●1")
	kid.Say("Seven.")
	kid.EndTurn("end_turn")
	parent := program.Accept()
	parent.Open()
	wantIn(t, "the report", parent.Prompt().Text(), "has answered", "Seven.")
}
