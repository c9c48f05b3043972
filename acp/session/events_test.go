package session_test

import (
	"os"
	"slices"
	"testing"
	"time"

	"battlelab/acp/acptest/mock"
	"battlelab/acp/session"
	"battlelab/store/transcript"
)

type update = [2]string

func TestUpdatesBecomeEntriesAndAreStored(t *testing.T) {
	const steps = `"entries":[{"content":"Look","priority":"low","status":"completed"},{"content":"Fix","priority":"low","status":"pending"}]`
	for name, c := range map[string]struct {
		updates []update
		want    []string
	}{
		"text and reasoning": {[]update{
			{"user_message_chunk", mock.Content("go")},
			{"agent_thought_chunk", mock.Content("Hm.")},
			{"agent_message_chunk", `"messageId":"a",` + mock.Content("One ")},
			{"agent_message_chunk", `"messageId":"a",` + mock.Content("reply.")},
			{"agent_message_chunk", `"messageId":"b",` + mock.Content("Another.")},
		}, []string{"thought: Hm.", "agent: One reply.", "agent: Another."}},
		"other content": {[]update{
			{"agent_message_chunk", `"content":{"type":"image","mimeType":"image/png","data":"AQID"}`},
			{"agent_message_chunk", `"content":{"type":"resource_link","name":"a.go","uri":"file:///a.go"}`},
			{"tool_call", `"toolCallId":"t","status":"completed","content":[{"type":"content","content":{"type":"audio","mimeType":"audio/wav","data":""}}]`},
		}, []string{"agent <.png>", "agent: [a.go](file:///a.go)", "[completed]: [audio/wav]"}},
		"a call merged by field": {[]update{
			{"tool_call", `"toolCallId":"t","title":"Edit","kind":"edit"`},
			{"tool_call_update", `"toolCallId":"t","content":[{"type":"diff","path":"/a","oldText":"x","newText":"y"},{"type":"diff","path":"/b","oldText":null,"newText":"z"}]`},
			{"tool_call_update", `"toolCallId":"t","title":null,"kind":null,"status":"completed"`},
		}, []string{`[edit completed] Edit {a "x" > "y"} {new b "z"}`}},
		"output given whole each time": {[]update{
			{"tool_call_update", `"toolCallId":"t",` + mock.Output("one\n")},
			{"tool_call_update", `"toolCallId":"t",` + mock.Output("one\ntwo\n")},
			{"tool_call_update", `"toolCallId":"t","status":"failed",` + mock.Output("two\nthree")},
		}, []string{`[failed]: two\nthree`}},
		"output given in pieces": {[]update{
			{"tool_call", `"toolCallId":"t","kind":"execute","rawInput":{"command":"make"},"_meta":{"terminal_output_delta":{"data":"old"}}`},
			{"tool_call_update", `"toolCallId":"t","_meta":{"terminal_output":{"data":"one "}}`},
			{"tool_call_update", `"toolCallId":"t","status":"failed","_meta":{"terminal_output_delta":{"data":"two"},"terminal_exit":{"exit_code":2}}`},
		}, []string{"[execute failed] $ make (exit 2): one two"}},
		"plans": {[]update{
			{"plan", `"entries":[{"content":"Look","priority":"low","status":"pending"}]`},
			{"plan", steps},
			{"plan_update", `"plan":{"type":"markdown","planId":"p","content":"# Idea"}`},
		}, []string{"plan {completed Look} {pending Fix}", "plan: # Idea"}},
		"notices": {[]update{
			{"notice", `"severity":"warning","title":"Slow","description":"Retrying."`},
		}, []string{`notice warning: Slow\nRetrying.`}},
		"compaction": {[]update{
			{"compaction_update", `"compactionId":"c","status":"in_progress"`},
			{"compaction_summary_chunk", `"compactionId":"c",` + mock.Content("So far")},
			{"compaction_update", `"compactionId":"c","status":"completed"`},
			{"compaction_update", `"compactionId":"d","status":"failed","error":"too long"`},
		}, []string{"compaction: So far", "compaction: too long", "notice warning: The compaction did not finish."}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWindow(t)
			s, agent := w.working()
			for _, u := range c.updates {
				agent.Update(u[0], u[1])
				agent.Sync()
				must(t, s.Save()) // so that each change meets what is stored
			}
			agent.EndTurn("end_turn")
			want := slices.Concat([]string{"user: go"}, c.want, []string{"-- end_turn"})
			s.reaches(session.Idle)
			s.shows(want...)
			s.stop()
			w.another().open(s.ID()).shows(want...)
		})
	}
}

func TestAPictureFromTheAgentIsKeptInAFile(t *testing.T) {
	s, agent := newWindow(t).working()
	agent.Update("agent_message_chunk", `"content":{"type":"image","mimeType":"image/png","data":"AQID"}`)
	agent.Sync()
	s.catchUp()
	data, err := os.ReadFile(s.entries[1].Images[0].Path)
	must(t, err)
	equal(t, data, []byte{1, 2, 3})
}

func TestTheStatusFollowsTitleUsageAndPlan(t *testing.T) {
	s, agent := newWindow(t).working()
	equal(t, s.Status().Title, "go")
	agent.Update("session_info_update", `"title":"Fix the\ttotal\nand more"`)
	agent.Update("session_info_update", `"updatedAt":"2027-01-01T00:00:00Z"`)
	agent.Update("usage_update", `"used":10,"size":100,"cost":{"amount":0.5,"currency":"USD"}`)
	agent.Update("usage_update", `"used":0,"size":200`)
	agent.Update("plan_update", `"plan":{"type":"items","planId":"todo","entries":[{"content":"Fix","priority":"low","status":"pending"}]}`)
	agent.Update("plan_removed", `"planId":"another"`)
	agent.Sync()
	status := s.Status()
	equal(t, status.Title, "Fix the total")
	equal(t, status.Usage, transcript.Usage{Used: 10, Size: 200, Cost: &transcript.Cost{Amount: 0.5, Currency: "USD"}})
	equal(t, status.Plan, []transcript.Step{{Text: "Fix", Status: transcript.Pending}})

	agent.Update("plan_removed", `"planId":"todo"`)
	agent.Sync()
	equal(t, s.Status().Plan, nil)
}

func TestOutputAfterTheTurnIsShownStoredAndCountsAsWork(t *testing.T) {
	w := newWindow(t)
	s, agent := w.working()
	agent.Update("tool_call", `"toolCallId":"t","title":"Build"`)
	agent.EndTurn("end_turn")
	s.reaches(session.Idle)
	agent.Update("tool_call_update", `"toolCallId":"t","status":"completed"`)
	agent.Say("It is built.")
	agent.Sync()
	equal(t, s.Status().State, session.Working)
	s.stop()
	w.another().open(s.ID()).shows("user: go", "[completed] Build", "-- end_turn", "agent: It is built.")
}

func TestWorkWithNoTurnOpenSettles(t *testing.T) {
	s, agent := newWindow(t, func(c *session.Config) { c.Settle = time.Millisecond }).idle()
	agent.Say("made")
	agent.Sync()
	s.reaches(session.Idle)
	s.shows("agent: made")
	equal(t, s.entries[0].Open, false)
}

func TestACallsIDMayComeAgainInALaterTurn(t *testing.T) {
	s, agent := newWindow(t).working()
	agent.Update("tool_call", `"toolCallId":"t","status":"completed","rawInput":{"command":"ls"}`)
	agent.EndTurn("end_turn")
	s.send("again")
	agent.Prompt()
	agent.Update("tool_call", `"toolCallId":"t","title":"Delete"`)
	agent.Ask(0, `{"toolCallId":"t"}`)
	equal(t, s.asks(1)[0].Subject(), "Delete")
	s.shows("user: go", "[completed] $ ls", "-- end_turn", "user: again", "[pending] Delete")
}

func TestASessionWorksWhileItsSubagentDoes(t *testing.T) {
	for state, row := range map[string]string{
		`{"state":"idle","stopReason":"end_turn"}`:  "completed",
		`{"state":"idle","stopReason":"cancelled"}`: "cancelled",
		`{"state":"unknown"}`:                       "pending",
	} {
		s, agent := newWindow(t, func(c *session.Config) { c.Settle = time.Millisecond }).working()
		agent.Update("subagent_update", `"sessionId":"child","title":"Scan","state":{"state":"running"}`)
		agent.Raw(mock.UpdateLine("child", "agent_message_chunk", mock.Content("Not the parent's words.")))
		agent.EndTurn("end_turn")
		agent.Sync()
		equal(t, s.Status().State, session.Working)
		agent.Update("subagent_update", `"sessionId":"child","state":`+state)
		agent.Update("subagent_update", `"sessionId":"child","state":{"state":"unknown"}`)
		agent.Sync()
		s.reaches(session.Idle)
		s.shows("user: go", "[think "+row+"] Subagent: Scan", "-- end_turn")
	}
}
