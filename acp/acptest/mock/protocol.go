package mock

import (
	"encoding/json"
	"fmt"
)

// Capable is what [Agent.Open] says of the agent: it reopens conversations, takes pictures and can be steered.
const Capable = `"agentCapabilities":{"loadSession":true,"promptCapabilities":{"image":true}},"_meta":{"steering":{"supported":true}}`

// Options are the answers that [Agent.Ask] offers.
const Options = `[{"optionId":"always","name":"Always","kind":"allow_always"},
	{"optionId":"allow","name":"Allow","kind":"allow_once"},{"optionId":"reject","name":"Reject","kind":"reject_once"}]`

func object(first string, members []string) string {
	for _, member := range members {
		first += "," + member
	}
	return "{" + first + "}"
}

// Hello answers initialize, with more members for the result.
func (a *Agent) Hello(members ...string) Message {
	a.t.Helper()
	call := a.Expect("initialize")
	a.Reply(call, object(`"protocolVersion":1`, members))
	return call
}

// Begin answers session/new, with more members for the result.
func (a *Agent) Begin(members ...string) {
	a.t.Helper()
	a.Reply(a.Expect("session/new"), object(`"sessionId":`+Quote(a.Session), members))
}

// Open is [Agent.Hello] for a [Capable] agent, then [Agent.Begin].
func (a *Agent) Open(members ...string) {
	a.t.Helper()
	a.Hello(Capable)
	a.Begin(members...)
}

// Prompt takes the next prompt, for [Agent.EndTurn] to answer.
func (a *Agent) Prompt() Message {
	a.t.Helper()
	a.prompt = a.Expect("session/prompt")
	return a.prompt
}

// Text is the text of a prompt.
func (m Message) Text() (text string) {
	var params struct{ Prompt []struct{ Text string } }
	_ = json.Unmarshal(m.Params, &params) // any other message has none
	for _, block := range params.Prompt {
		text += block.Text
	}
	return text
}

// EndTurn answers the last prompt.
func (a *Agent) EndTurn(reason string) { a.Reply(a.prompt, `{"stopReason":`+Quote(reason)+"}") }

// UpdateLine is the line that [Agent.Update] sends, for building a burst.
func UpdateLine(session, kind string, members ...string) string {
	update := object(`"sessionUpdate":`+Quote(kind), members)
	return notification("session/update", fmt.Sprintf(`{"sessionId":%s,"update":%s}`, Quote(session), update))
}

// Update sends a session update of a kind, with its other members.
func (a *Agent) Update(kind string, members ...string) {
	a.Raw(UpdateLine(a.Session, kind, members...))
}

// Content is the member that holds a chunk's text.
func Content(text string) string { return `"content":{"type":"text","text":` + Quote(text) + "}" }

// Output is the member that holds a tool call's output.
func Output(text string) string { return `"content":[{"type":"content",` + Content(text) + "}]" }

// Say sends a chunk of the reply.
func (a *Agent) Say(text string) { a.Update("agent_message_chunk", Content(text)) }

// Ask requests permission for a tool call, offering [Options].
func (a *Agent) Ask(id int, call string) {
	a.Request(id, "session/request_permission", fmt.Sprintf(`{"sessionId":%s,"toolCall":%s,"options":%s}`, Quote(a.Session), call, Options))
}

// Chosen is [Agent.Answer] for a permission: the id of the option chosen, or "cancelled".
func (a *Agent) Chosen(id int) string {
	a.t.Helper()
	var result struct {
		Outcome struct{ Outcome, OptionID string }
	}
	must(a.t, json.Unmarshal(a.Answer(id).Result, &result))
	if result.Outcome.Outcome == "selected" {
		return result.Outcome.OptionID
	}
	return result.Outcome.Outcome
}
