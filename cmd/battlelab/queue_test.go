package main

import "testing"

func TestQueuedMessagesCanBeEditedAndDropped(t *testing.T) {
	w, agent := newUser(t).openWorking()
	for _, message := range []string{"alpha", "beta", "gamma"} {
		w.enqueue(message)
	}
	w.menu("u")
	w.Press("down", "d")
	w.WaitFor("Dropped.")
	w.WaitGone("queued beta")
	w.menu("u")
	w.Press("e")
	w.send(", revised")
	w.WaitFor("queued gamma", "queued alpha, revised")

	for _, message := range []string{"gamma", "alpha, revised"} {
		agent.EndTurn("end_turn")
		want(t, "the next message", agent.Prompt().Text(), message)
	}
	agent.EndTurn("end_turn")
	w.WaitFor("idle")
	agent.Sync()
}

func TestQueuePausesAfterACancel(t *testing.T) {
	w, agent := newUser(t).openWorking()
	w.enqueue("then deploy")
	w.Press("esc")
	agent.Expect("session/cancel")
	agent.EndTurn("cancelled")
	w.WaitFor("Cancelled", "idle", "paused then deploy")
	agent.Sync()

	w.menu("u")
	w.Press("r")
	want(t, "the next message", agent.Prompt().Text(), "then deploy")
}
