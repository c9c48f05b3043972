package session_test

import (
	"fmt"
	"testing"

	"battlelab/acp/acptest/mock"
	"battlelab/acp/session"
	"battlelab/store/transcript"
)

const (
	childRuns = `"state":{"state":"running"},"capabilities":{"cancel":{}}`
	childEnds = `"state":{"state":"idle","stopReason":"end_turn"}`
)

func announceChild(agent *mock.Agent, parent, id, members string) {
	agent.Raw(mock.UpdateLine(parent, "subagent_update", `"sessionId":"`+id+`"`, members))
	agent.Sync()
}

func (s *tab) treeLines() (lines []string) {
	for _, child := range s.Status().Tree {
		lines = append(lines, fmt.Sprintf("%s/%s %s %s %d", child.Parent, child.ID, child.Title, child.Status, child.Tokens))
	}
	return lines
}

func TestASessionHaltsOnlyWhenTheAgentsBelowItHave(t *testing.T) {
	s, agent := newWindow(t).working()
	announceChild(agent, agent.Session, "outer", `"title":"Look around",`+childRuns)
	announceChild(agent, "outer", "inner", `"title":"Dig",`+childRuns)
	agent.Raw(mock.UpdateLine("inner", "usage_update", `"used":1200,"size":9000`))
	agent.EndTurn("end_turn")
	announceChild(agent, agent.Session, "outer", childEnds)
	equal(t, s.treeLines(), []string{"/outer Look around completed 0", "outer/inner Dig in_progress 1200"})
	equal(t, s.Status().Halted(), false)

	announceChild(agent, "outer", "inner", childEnds)
	equal(t, s.Status().Halted(), true)
}

func TestAChildsConversationIsFollowedAndRedacted(t *testing.T) {
	s, agent := newWindow(t).working()
	announceChild(agent, agent.Session, "kid", childRuns)
	view := s.View("kid")
	agent.Raw(mock.UpdateLine("kid", "agent_message_chunk", mock.Content("Found "+secret+" here.")))
	announceChild(agent, agent.Session, "kid", childEnds)
	update, err := view.Next(t.Context())
	must(t, err)
	equal(t, []string{update.Entries[0].Text, string(update.Child.Status)}, []string{"Found [secret] here.", "completed"})
	lacks(t, fmt.Sprint(s.Entries()), "Found")
}

func TestStoppingAChildWithdrawsItsRequest(t *testing.T) {
	s, agent := newWindow(t).working()
	announceChild(agent, agent.Session, "kid", `"title":"Dig",`+childRuns)
	agent.Request(7, "session/request_permission", `{"sessionId":"kid","toolCall":{"toolCallId":"t","title":"ls"},"options":`+mock.Options+`}`)
	equal(t, s.asks(1)[0].From, "Dig")
	equal(t, s.Status().Tree[0].NeedsYou, true)

	s.StopChild("kid")
	equal(t, agent.Expect("session/cancel").Param("sessionId"), "kid")
	equal(t, s.Status().State, session.Working)
}

func TestTheTreeOutlastsItsProcessWithNothingRunning(t *testing.T) {
	w := newWindow(t)
	s, agent := w.working()
	announceChild(agent, agent.Session, "kid", `"title":"Dig",`+childRuns)
	agent.Exit(1)
	s.reaches(session.Failed)
	want := []string{"/kid Dig " + string(transcript.Cancelled) + " 0"}
	equal(t, s.treeLines(), want)
	must(t, w.Close())

	other := w.another()
	listed, err := other.Find(s.ID())
	must(t, err)
	equal(t, listed.Below, 1)
	equal(t, other.open(s.ID()).treeLines(), want)
}

func TestNoChildRunsBelowItself(t *testing.T) {
	s, agent := newWindow(t).working()
	announceChild(agent, agent.Session, "a", childRuns)
	announceChild(agent, "a", "b", childRuns)
	announceChild(agent, "b", "a", childRuns)
	announceChild(agent, "c", "c", childRuns)
	equal(t, s.treeLines(), []string{"/a  in_progress 0", "a/b  in_progress 0", "/c  in_progress 0"})
}

func TestACancelAfterTheTurnReachesTheAgentsThatWorkOn(t *testing.T) {
	s, agent := newWindow(t).working()
	agent.EndTurn("end_turn")
	announceChild(agent, agent.Session, "kid", childRuns)
	s.Cancel()
	equal(t, []string{agent.Expect("session/cancel").Param("sessionId"), agent.Expect("session/cancel").Param("sessionId")}, []string{agent.Session, "kid"})
}
