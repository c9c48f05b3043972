package session_test

import (
	"testing"

	"battlelab/acp/acptest/mock"
	"battlelab/acp/session"
	"battlelab/store/transcript"
)

func TestARequestShowsTheRealCommandHoweverItArrives(t *testing.T) {
	const call = `"toolCallId":"t","kind":"execute","rawInput":{"command":"rm x"}`
	for name, ask := range map[string]func(*mock.Agent){
		"never announced": func(a *mock.Agent) { a.Ask(0, "{"+call+"}") },
		"announced first": func(a *mock.Agent) { a.Update("tool_call", call); a.Ask(0, `{"toolCallId":"t"}`) },
		"announced after": func(a *mock.Agent) { a.Ask(0, `{"toolCallId":"t"}`); a.Update("tool_call_update", call) },
		"changed after": func(a *mock.Agent) {
			a.Ask(0, "{"+call+"}")
			a.Update("tool_call_update", `"toolCallId":"t","rawInput":{"command":"ls"}`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, agent := newWindow(t).working()
			ask(agent)
			agent.Sync()
			equal(t, s.reaches(session.NeedsYou).Requests[0].Subject(), "rm x")
			equal(t, len(s.entries), 2)
		})
	}
}

func TestEachRequestIsAnsweredOnceAndByItself(t *testing.T) {
	s, agent := newWindow(t).working()
	agent.Ask(0, `{"toolCallId":"t","rawInput":{"command":"one"}}`)
	agent.Ask(1, `{"toolCallId":"t","rawInput":{"command":"two"}}`)
	both := s.asks(2)
	equal(t, []string{both[0].Subject(), both[1].Subject()}, []string{"one", "two"})
	s.choose(both[1], transcript.AllowOnce, "")
	equal(t, agent.Chosen(1), "allow")
	agent.Sync()
	s.choose(both[0], transcript.AllowAlways, "")
	equal(t, agent.Chosen(0), "always")

	agent.Ask(0, `{"toolCallId":"u"}`)
	again := s.asks(1)[0]
	contains(t, s.Choose(both[0].ID, both[0].Answers[0], "").Error(), "no longer asking")
	contains(t, s.Submit(again.ID, nil).Error(), "no longer asking")
	agent.Sync()
	must(t, s.Decline(again.ID))
	equal(t, agent.Chosen(0), "reject")
}

func TestARejectionNamesTheAgentsOwnOption(t *testing.T) {
	s, agent := newWindow(t).working()
	agent.Request(0, "session/request_permission", `{"sessionId":"s1","toolCall":{"toolCallId":"t","kind":"other"},"options":[
		{"optionId":"a","name":"Sure","kind":"allow_once"},{"optionId":"b","name":"Later","kind":"defer"},
		{"optionId":"c","name":"Not now","kind":"reject_once"},{"optionId":"d","name":"Never","kind":"reject_always"}]}`)
	request := s.asks(1)[0]
	equal(t, request.Answers[1], transcript.Answer{ID: "b", Name: "Later", Kind: "defer"})
	agent.Sync()
	s.choose(request, transcript.RejectAlways, "")
	equal(t, agent.Chosen(0), "d")
	agent.Sync()
	equal(t, s.Status().State, session.Working)
}

func TestASubagentsRequestReachesTheUserWithNoTurnOpen(t *testing.T) {
	s, agent := newWindow(t).idle()
	agent.Update("subagent_update", `"sessionId":"child","title":"Scan"`)
	for id, from := range map[string]string{"child": "Scan", "never announced": "a subagent", "s1": ""} {
		agent.Session = id
		agent.Update("tool_call", `"toolCallId":"t","rawInput":{"command":`+mock.Quote("ls "+id)+"}")
		agent.Ask(0, `{"toolCallId":"t"}`)
		request := s.reaches(session.NeedsYou).Requests[0]
		equal(t, []string{request.From, request.Subject()}, []string{from, "ls " + id})
		s.choose(request, transcript.AllowOnce, "")
		equal(t, agent.Chosen(0), "allow")
	}
}

func TestARequestMayComeBeforeTheConversationOpens(t *testing.T) {
	s, agent := newWindow(t).starting()
	agent.Hello()
	call := agent.Expect("session/new")
	agent.Ask(0, `{"toolCallId":"t","title":"Trust this folder"}`)
	s.choose(s.asks(1)[0], transcript.AllowOnce, "")
	equal(t, agent.Chosen(0), "allow")
	agent.Reply(call, `{"sessionId":"s1"}`)
	s.reaches(session.Idle)
}

const questions = `{"sessionId":"s1","mode":"form","message":"Tell me","requestedSchema":{"type":"object","required":["zone"],"properties":{
	"zone":{"type":"string","title":"Zone","oneOf":[{"const":"eu","title":"Europe"}]},
	"count":{"type":"integer","default":3},
	"ratio":{"type":"number"},
	"force":{"type":"boolean","description":"Really?"},
	"tags":{"type":"array","items":{"enum":["a","b"]},"default":["b"]},
	"note":{"type":"string"}}}}`

func TestAFormKeepsItsOrderAndItsTypes(t *testing.T) {
	s, agent := newWindow(t).working()
	agent.Request(0, "elicitation/create", questions)
	request := s.asks(1)[0]
	equal(t, *request.Form, transcript.Form{Message: "Tell me", Fields: []transcript.Field{
		{Name: "zone", Title: "Zone", Type: "string", Required: true, Choices: []transcript.Choice{{Value: "eu", Name: "Europe"}}},
		{Name: "count", Title: "count", Type: "integer", Default: []string{"3"}},
		{Name: "ratio", Title: "ratio", Type: "number"},
		{Name: "force", Title: "force", Type: "boolean", Description: "Really?"},
		{Name: "tags", Title: "tags", Type: "array", Default: []string{"b"}, Choices: []transcript.Choice{{Value: "a", Name: "a"}, {Value: "b", Name: "b"}}},
		{Name: "note", Title: "note", Type: "string"},
	}})
	for problem, filled := range map[string]transcript.Filled{
		"Zone needs an answer":                {"zone": {" "}},
		"count takes a value of type integer": {"zone": {"eu"}, "count": {"1.5"}},
		"ratio takes a value of type number":  {"zone": {"eu"}, "ratio": {"NaN"}},
	} {
		equal(t, s.Submit(request.ID, filled).Error(), problem)
	}
	must(t, s.Submit(request.ID, transcript.Filled{"zone": {"eu"}, "count": {" 4"}, "ratio": {"0.5"}, "force": {"false"}, "tags": {"a", "b"}}))
	answer := mock.Message{Params: agent.Answer(0).Result}
	equal(t, answer.Param("action"), "accept")
	equal(t, answer.Param("content"), `{"count":4,"force":false,"ratio":0.5,"tags":["a","b"],"zone":"eu"}`)
}

func TestAFormCanBeDeclinedOrWithdrawn(t *testing.T) {
	s, agent := newWindow(t).working()
	agent.Request(0, "elicitation/create", questions)
	must(t, s.Decline(s.asks(1)[0].ID))
	equal(t, string(agent.Answer(0).Result), `{"action":"decline"}`)

	agent.Request(1, "elicitation/create", questions)
	s.asks(1)
	agent.Notify("$/cancel_request", `{"requestId":1}`)
	equal(t, string(agent.Answer(1).Result), `{"action":"cancel"}`)
	s.asks(0)

	agent.Request(2, "elicitation/create", `{"mode":"url","message":"Go there"}`)
	contains(t, string(agent.Answer(2).Error), "-32602")
}

func TestAnIgnoredCancelHoldsTheNextMessageUntilAForcedStop(t *testing.T) {
	w := newWindow(t)
	s, agent := w.working()
	agent.Update("tool_call", `"toolCallId":"t","title":"Wait","status":"in_progress"`)
	agent.Ask(0, `{"toolCallId":"u","title":"Push"}`)
	s.asks(1)
	s.Cancel()
	agent.Expect("session/cancel")
	equal(t, agent.Chosen(0), "cancelled")
	agent.Ask(1, `{"toolCallId":"v","title":"Late"}`)
	equal(t, agent.Chosen(1), "cancelled")
	s.send("again")
	agent.Sync()
	s.shows("user: go", "[cancelled] Wait", "[cancelled] Push", "[cancelled] Late")
	equal(t, s.status.State, session.Working)
	equal(t, s.status.Cancelled.IsZero(), false)

	s.stop()
	equal(t, s.lines()[4], "-- cancelled")
	s.ResumeQueue()
	equal(t, reopen(w).Prompt().Text(), "again")
}

func TestASilentTurnShowsWhenTheAgentWasLastHeard(t *testing.T) {
	s, agent := newWindow(t).working()
	began := s.Status().Since
	agent.Update("tool_call", `"toolCallId":"t","title":"task"`)
	agent.Sync()
	heard := s.Status().Heard
	s.send("are you there?")
	equal(t, heard.After(began), true)
	equal(t, s.Status().Heard, heard)
}
