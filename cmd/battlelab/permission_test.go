package main

import "testing"

const removeBuild = `{"toolCallId":"t1","title":"Clean up","kind":"execute","rawInput":{"command":"rm -r build"}}`

func TestTypingNeverAnswersACard(t *testing.T) {
	w, agent := newUser(t).openWorking()
	w.Type("yes, ")
	w.WaitFor("› yes,")
	agent.Ask(0, removeBuild)
	w.WaitFor("Run this command?", "$ rm -r build")
	w.send("always 1 y a")
	w.WaitFor("queued yes, always 1 y a")

	// Three tabs lead through every pane and back to the composer.
	w.Type("half a thought")
	w.Press("tab", "enter", "tab", "enter")
	w.Press("tab", "tab", "tab")
	w.Type(", kept")
	w.WaitFor("› half a thought, kept", "to answer")
	agent.Sync()

	w.answer()
	want(t, "the answer", agent.Chosen(0), "allow")
	w.WaitGone("Run this command?")
	w.WaitFor("› half a thought, kept")
}

func TestTypingLeavesAFocusedCard(t *testing.T) {
	w, agent := newUser(t).openWorking()
	agent.Ask(0, removeBuild)
	w.WaitFor("to answer")
	w.Press("ctrl+r")
	w.enqueue("no, wait")
	agent.Sync()
}

func TestASecondEnterDoesNotAnswerTheNextCard(t *testing.T) {
	w, agent := newUser(t).openWorking()
	agent.Ask(0, removeBuild)
	agent.Ask(1, `{"toolCallId":"t2","kind":"execute","rawInput":{"command":"rm -r src"}}`)
	w.answer("$ rm -r build", "1 more request")
	w.Press("enter")
	w.Type("still here")
	w.WaitFor("$ rm -r src", "› still here")
	want(t, "the answer", agent.Chosen(0), "allow")
	agent.Sync()
}

func TestRejectWithAReason(t *testing.T) {
	w, agent := newUser(t).openWorking()
	w.enqueue("then deploy")
	agent.Ask(0, removeBuild)
	w.WaitFor("Reject, and say why")
	w.Press("ctrl+r", "down", "down", "enter")
	w.send("use make clean")
	want(t, "the answer", agent.Chosen(0), "reject")
	agent.EndTurn("end_turn")
	want(t, "the next message", agent.Prompt().Text(), "use make clean")
	w.WaitFor("› use make clean", "paused then deploy")
}

func TestAlwaysIsNeverPreselected(t *testing.T) {
	const always, never = `{"optionId":"always","name":"Always","kind":"allow_always"}`, `{"optionId":"never","name":"Never","kind":"reject_always"}`
	w, agent := newUser(t).openWorking()
	ask := func(id int, options string) {
		agent.Request(id, "session/request_permission", `{"sessionId":"s1","toolCall":`+removeBuild+`,"options":[`+options+`]}`)
	}
	for id, kind := range []string{"allow_once", "reject_once"} {
		ask(id, always+`,{"optionId":"once","name":"Only `+kind+`","kind":"`+kind+`"}`)
		w.answer("Only " + kind)
		want(t, "the answer beside "+kind, agent.Chosen(id), "once")
	}

	ask(2, always+","+never)
	w.answer("Never")
	w.WaitFor("Select an answer first")
	agent.Sync()
	w.Press("down", "enter")
	want(t, "the answer chosen on purpose", agent.Chosen(2), "always")
}
