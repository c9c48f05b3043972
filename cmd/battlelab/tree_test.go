package main

import (
	"fmt"
	"testing"

	"battlelab/acp/acptest/mock"
)

const (
	subagentRuns = `"state":{"state":"running"},"capabilities":{"cancel":{}}`
	subagentEnds = `"state":{"state":"idle","stopReason":"end_turn"}`
)

func announceSubagent(agent *mock.Agent, parent, title, state string) {
	agent.Raw(mock.UpdateLine(parent, "subagent_update", fmt.Sprintf(`"sessionId":%q,"title":%[1]q`, title), state))
}

func subagentSays(agent *mock.Agent, id, words string) {
	agent.Raw(mock.UpdateLine(id, "agent_message_chunk", fmt.Sprintf(`"content":{"type":"text","text":%q}`, words)))
}

func TestSubagentsOpenLiveFromTheTreeAndTheConversation(t *testing.T) {
	w, agent := newUser(t).openWorking()
	announceSubagent(agent, agent.Session, "Scan", subagentRuns)
	announceSubagent(agent, "Scan", "Dig", subagentRuns)
	subagentSays(agent, "Dig", "Deep down.")
	agent.EndTurn("end_turn")
	w.WaitFor("├●2", "2 running below")

	w.ClickOn("Subagent: Scan")
	w.WaitFor("Subagent: Dig")
	w.Press("enter")
	w.WaitFor("Deep down.")
	subagentSays(agent, "Dig", " And deeper.")
	w.WaitFor("Deep down. And deeper.")
	w.Press("esc")
	w.WaitGone("Deep down.")
	w.Press("esc")
	w.WaitGone("Subagent: Dig")

	w.ClickOn("├●2")
	w.WaitFor("● Dig")
	w.ClickOn("● Dig")
	w.WaitFor("Deep down.")
	w.Press("ctrl+x")
	want(t, "the session that is cancelled", agent.Expect("session/cancel").Param("sessionId"), "Dig")
	w.Press("esc")
	announceSubagent(agent, "Scan", "Dig", subagentEnds)
	announceSubagent(agent, agent.Session, "Scan", subagentEnds)
	w.WaitFor("├○2", "✓ Scan", "✓ Dig", "idle")
}

func TestThePillLoadsAStoredSession(t *testing.T) {
	u := newUser(t)
	w, agent := u.openWorking()
	announceSubagent(agent, agent.Session, "Scan", subagentRuns)
	announceSubagent(agent, agent.Session, "Scan", subagentEnds)
	agent.EndTurn("end_turn")
	w.WaitFor("├○1", "idle")
	w.menu("w")
	w.quit()

	w = u.open()
	w.WaitFor("├○1", "All your coding agents")
	w.Press("right", "down", "enter")
	w.WaitFor("1 finished", "✓ Scan", "All your coding agents")
}

func TestTheDemoTeamFitsASmallScreen(t *testing.T) {
	w := newUser(t).withScripted().openSized(80, 24, "--harness", "scripted")
	w.WaitFor("idle")
	w.send("team")
	w.WaitFor("Run this command?", "├●4")
	w.Press(`ctrl+\`)
	w.WaitFor("Tree of what runs below it", "Quit")
	w.Press("g")
	w.WaitFor("! Run the tests")
	w.ClickOn("! Run the tests")
	w.WaitFor("running · needs you")
	w.Press("ctrl+r", "enter")
	w.WaitFor("✓ Run the tests", "├○4")
}
