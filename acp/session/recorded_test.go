package session_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"battlelab/acp/acptest/mock"
	"battlelab/acp/session"
	"battlelab/store/transcript"
)

// play has the agent repeat its side of a recording of a real harness, and does what the user did on the other.
func play(s *tab, agent *mock.Agent, name string) {
	recording, err := os.ReadFile("testdata/" + name + ".jsonl")
	must(s.t, err)
	calls := map[string]mock.Message{}
	for line := range bytes.Lines(recording) {
		var record struct {
			From string
			Msg  json.RawMessage
		}
		var message mock.Message
		must(s.t, json.Unmarshal(line, &record))
		must(s.t, json.Unmarshal(record.Msg, &message))
		switch {
		case record.From == "client" && message.Method == "":
			playAnswer(s, agent, message)
		case record.From == "client":
			calls[string(message.ID)] = playCall(s, agent, message)
		case message.Method != "":
			agent.Raw(string(record.Msg))
		case message.Error != nil:
			agent.Refuse(calls[string(message.ID)], string(message.Error))
		default:
			agent.Reply(calls[string(message.ID)], string(message.Result))
		}
	}
	agent.Sync()
}

func playCall(s *tab, agent *mock.Agent, recorded mock.Message) mock.Message {
	switch recorded.Method {
	case "session/prompt":
		agent.Sync()
		s.send("go")
	case "session/cancel":
		agent.Sync()
		s.Cancel()
	case "session/set_mode":
		mode, _ := s.Status().Options.Find(transcript.Mode)
		s.SetOption(mode, recorded.Param("modeId"))
	}
	call := agent.Next()
	if call.Method == "auth/status" {
		agent.Reply(call, `{"state":"authenticated"}`)
		call = agent.Next()
	}
	equal(s.t, call.Method, recorded.Method)
	return call
}

func playAnswer(s *tab, agent *mock.Agent, recorded mock.Message) {
	var id int
	must(s.t, json.Unmarshal(recorded.ID, &id))
	choice := func(answer mock.Message) string {
		return mock.Message{Params: answer.Result}.Param("outcome", "optionId")
	}
	if chosen := choice(recorded); chosen != "" {
		request := s.asks(1)[0]
		i := slices.IndexFunc(request.Answers, func(a transcript.Answer) bool { return a.ID == chosen })
		must(s.t, s.Choose(request.ID, request.Answers[i], ""))
	}
	answer := agent.Answer(id)
	equal(s.t, choice(answer), choice(recorded))
	equal(s.t, answer.Error == nil, recorded.Error == nil)
}

// recorded gives an idle session on a built-in harness, opened as the real one opened it.
func recorded(t *testing.T, id string) (*tab, *mock.Agent) {
	w := newWindow(t)
	w.install(id)
	s, agent := w.launch(id, session.Choices{}), w.program.Accept()
	play(s, agent, id+"-start")
	s.reaches(session.Idle)
	return s, agent
}

func usage(status session.Status) string {
	text := fmt.Sprintf("%d of %d, last turn %d", status.Usage.Used, status.Usage.Size, status.LastTurn.Tokens)
	if cost := status.Usage.Cost; cost != nil {
		text += fmt.Sprintf(", %.3f %s", cost.Amount, cost.Currency)
	}
	return text
}

func TestRecordedTurnsBecomeTheirConversation(t *testing.T) {
	for name, want := range recordedTurns {
		t.Run(name, func(t *testing.T) {
			id, _, _ := strings.Cut(name, "-")
			s, agent := recorded(t, id)
			play(s, agent, name)
			s.catchUp()
			lines := s.lines()
			for i, line := range lines {
				lines[i] = fmt.Sprintf("%.160s", line)
			}
			equal(t, lines, want.lines)
			equal(t, usage(s.status), want.usage)
		})
	}
}

func TestRecordedHarnessesStartWithTheirOptions(t *testing.T) {
	for id, want := range map[string]struct {
		model, mode string
		unasked     bool
	}{
		"claude":   {"default", "auto", true},
		"codex":    {"gpt-6.3-astra", "agent", true},
		"opencode": {"lab/scripted", "build", true},
		"gemini":   {"gemini-2.5-flash", "default", false},
		"qwen":     {"$runtime|openai|scripted(openai)", "default", false},
	} {
		t.Run(id, func(t *testing.T) {
			s, _ := recorded(t, id)
			equal(t, []string{s.status.Model, s.status.Mode}, []string{want.model, want.mode})
			equal(t, s.status.Unasked, want.unasked)
		})
	}
}

func TestGeminisModeEchoChangesTheModeAndIsNoReply(t *testing.T) {
	s, agent := recorded(t, "gemini")
	play(s, agent, "gemini-mode")
	equal(t, s.Status().Mode, "plan")
	agent.Say("[MODE_UPDATE] yolo")
	agent.Sync()
	s.shows()
	equal(t, s.status.Mode, "yolo")
	equal(t, s.status.Unasked, true)
}

func TestCancelSaysThatAnApprovedCodexCommandRunsOn(t *testing.T) {
	s, agent := recorded(t, "codex")
	s.send("go")
	agent.Prompt()
	agent.Update("tool_call", `"toolCallId":"t","kind":"execute","status":"in_progress","rawInput":{"command":"make"}`)
	agent.Ask(0, `{"toolCallId":"t","status":"pending"}`)
	s.choose(s.asks(1)[0], transcript.AllowOnce, "")
	s.Cancel()
	s.catchUp()
	equal(t, s.lines()[1], "[execute in_progress] $ make")
	contains(t, s.lines()[2], "A command is still running")
}

func TestAQwenSubagentDoesNotSpeakAsItsParent(t *testing.T) {
	s, agent := recorded(t, "qwen")
	s.send("go")
	agent.Prompt()
	const child = `"_meta":{"parentToolCallId":"t","usage":{"totalTokens":99}}`
	agent.Update("tool_call", `"toolCallId":"t","title":"Agent","status":"in_progress"`)
	agent.Update("agent_thought_chunk", mock.Content("Hm."), child)
	agent.Update("agent_message_chunk", mock.Content("Looking."), child)
	agent.Update("agent_message_chunk", mock.Content(""), child)
	agent.Ask(0, `{"toolCallId":"inner","kind":"execute","rawInput":{"command":"ls"},`+child+`}`)
	equal(t, s.asks(1)[0].Subject(), "ls")
	s.shows("user: go", "[in_progress] Agent: Looking.", "[execute pending] $ ls")
	equal(t, s.status.Usage.Used, 0)
}
