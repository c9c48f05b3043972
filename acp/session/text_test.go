package session_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"battlelab/acp/acptest/mock"
	"battlelab/acp/session"
	"battlelab/redact"
	"battlelab/store/transcript"
)

// drawable is all the text that a screen could take from a session.
func drawable(s *tab) string {
	status := s.catchUp()
	all := []string{status.Title, status.Model, status.Mode}
	for _, option := range status.Options {
		all = append(all, option.Name, option.Current().Name, option.Current().Description)
	}
	for _, entry := range s.entries {
		all = append(all, entry.Text)
	}
	if status.Problem != nil {
		all = append(all, status.Problem.Error())
	}
	encoded, err := json.Marshal(struct {
		Texts    []string
		Entries  []transcript.Entry
		Requests []transcript.Request
		Commands transcript.Commands
		Plan     []transcript.Step
		Usage    transcript.Usage
	}{all, s.entries, status.Requests, status.Commands, status.Plan, status.Usage})
	must(s.t, err)
	return string(encoded)
}

func TestNoFieldCarriesControlsOrSecretsToTheScreenOrTheDisk(t *testing.T) {
	bad := "a\x1b[2J\x1b]0;title\a\u202eb " + secret
	fill := strings.NewReplacer("@", mock.Quote(bad)).Replace
	w := newWindow(t)
	s, agent := w.working(fill(`"configOptions":[{"id":"model","name":@,"category":"model","type":"select","currentValue":@,
		"options":[{"value":@,"name":@,"description":@}]}]`))
	for _, u := range []update{
		{"agent_message_chunk", `"content":{"type":"text","text":@}`},
		{"agent_thought_chunk", `"content":{"type":"text","text":@}`},
		{"tool_call", `"toolCallId":@,"title":@,"status":@,"rawInput":{"command":@,@:@},
			"content":[{"type":"content","content":{"type":"text","text":@}},{"type":"diff","path":@,"oldText":@,"newText":@}]`},
		{"plan", `"entries":[{"content":@,"priority":"low","status":"pending"}]`},
		{"plan_update", `"plan":{"type":"markdown","planId":@,"content":@}`},
		{"available_commands_update", `"availableCommands":[{"name":@,"description":@,"input":{"hint":@}}]`},
		{"session_info_update", `"title":@`},
		{"usage_update", `"used":1,"size":2,"cost":{"amount":1,"currency":@}`},
		{"notice", `"severity":"error","title":@,"description":@`},
		{"compaction_update", `"compactionId":@,"status":"completed","summary":[{"type":"text","text":@}]`},
		{"subagent_update", `"sessionId":@,"title":@`},
	} {
		agent.Update(u[0], fill(u[1]))
	}
	agent.Request(0, "session/request_permission", fill(`{"sessionId":@,"toolCall":{"toolCallId":@,"title":@},"options":[{"optionId":"y","name":@,"kind":"allow_once"}]}`))
	agent.Request(1, "elicitation/create", fill(`{"mode":"form","message":@,"requestedSchema":{"properties":{
		"a":{"type":"string","title":@,"description":@,"default":@,"oneOf":[{"const":"x","title":@}]}}}}`))
	s.asks(2)
	equal(t, len(s.entries), 9)
	seen := drawable(s)

	agent.EndTurn(bad)
	agent.Stderr(bad)
	agent.Raw(bad)
	agent.Exit(1)
	s.fails("ab " + redact.Placeholder)
	lacks(t, seen+drawable(s), secret, `\u001b`, `\u0007`, "\u202e")
	lacks(t, w.onDisk(), secret, "\x1b[2J", `\u001b`)
}

func TestACarriageReturnOverwritesOutputButHidesNoCommand(t *testing.T) {
	s, agent := newWindow(t).working()
	agent.Update("tool_call", `"toolCallId":"t","rawInput":{"command":"rm -r x\rls"},"_meta":{"terminal_output_delta":{"data":"start\n10%"}}`)
	agent.Sync()
	must(t, s.Save())
	agent.Update("tool_call_update", `"toolCallId":"t","status":"completed","_meta":{"terminal_output_delta":{"data":"\r\u001b[1A90%"}}`)
	agent.Sync()
	s.shows("user: go", `[completed] $ rm -r x␍ls: start\n90%`)
}

func TestASecretInSmallPiecesIsNeverSeenOrStored(t *testing.T) {
	for name, send := range map[string]func(agent *mock.Agent, piece, soFar string){
		"reply":  func(a *mock.Agent, piece, _ string) { a.Say(piece) },
		"stderr": func(a *mock.Agent, piece, _ string) { a.Stderr(piece) },
		"growing output": func(a *mock.Agent, _, soFar string) {
			a.Update("tool_call_update", `"toolCallId":"t"`, mock.Output(soFar))
		},
		"output after the call's end": func(a *mock.Agent, piece, _ string) {
			a.Update("tool_call_update", `"toolCallId":"done","_meta":{"terminal_output_delta":{"data":`+mock.Quote(piece)+"}}")
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWindow(t)
			s, agent := w.working()
			agent.Update("tool_call", `"toolCallId":"done","status":"completed"`)
			soFar := ""
			for piece := range slices.Chunk([]byte("key "+secret+" was made"), 3) {
				soFar += string(piece)
				send(agent, string(piece), soFar)
				agent.Sync()
				must(t, s.Save())
				lacks(t, drawable(s), secret[:6])
			}
			agent.Exit(1)
			s.reaches(session.Failed)
			contains(t, drawable(s), "key [secret] was made")
			lacks(t, w.onDisk(), secret[:6], secret[len(secret)-6:])
		})
	}
}

func TestTheAgentGetsASecretThatTheTranscriptDoesNot(t *testing.T) {
	w := newWindow(t)
	s, agent := w.idle()
	s.send("use "+secret, "then "+secret)
	equal(t, agent.Prompt().Text(), "use "+secret)
	equal(t, s.queue(), []string{"then [secret]"})
	s.shows("user: use [secret]")
	s.stop()
	lacks(t, w.onDisk(), secret)
}

func TestASecretThatBecomesKnownLaterIsMaskedOnOpening(t *testing.T) {
	w := newWindow(t, func(c *session.Config) { c.Redactor = redact.New() })
	s, agent := w.working()
	agent.Update("session_info_update", `"title":`+mock.Quote(secret))
	agent.Update("tool_call", `"toolCallId":"t","status":"completed","title":`+mock.Quote(secret), mock.Output(secret))
	agent.Sync()
	s.stop()
	w.Redactor.Add(secret)
	lacks(t, drawable(w.another().open(s.ID())), secret)
}
