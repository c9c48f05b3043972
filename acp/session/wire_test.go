package session_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"battlelab/acp"
	"battlelab/acp/acptest/mock"
	"battlelab/acp/session"
)

// sameText compares without printing megabytes.
func sameText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Fatalf("the text differs: %d bytes, want %d", len(got), len(want))
	}
}

func TestAThirtyMegabyteLineArrivesWholeThoughTheHarnessLeavesAtOnce(t *testing.T) {
	t.Parallel()
	w := newWindow(t)
	s, agent := w.working()
	wire, text := longOutput()
	_, err := agent.Write(wire)
	must(t, err)
	agent.EndTurn("end_turn")
	agent.Exit(0)
	s.reaches(session.Failed)
	for _, seen := range []*tab{s, w.another().open(s.ID())} {
		sameText(t, seen.entries[1].Text, text)
		equal(t, seen.lines()[2:], []string{"-- end_turn"})
	}
}

func TestABurstLosesNothingThoughASubscriberHardlyLooks(t *testing.T) {
	t.Parallel()
	w := newWindow(t)
	s, agent := w.working()
	slow := w.follow(s.Session)
	const rounds, perRound = 1000 / shrink, 199 // and a tool call, 200,000 in all
	wire, text := chunks(perRound)
	for i := range rounds {
		_, err := agent.Write(wire)
		must(t, err)
		agent.Update("tool_call", fmt.Sprintf(`"toolCallId":"%d","title":"call %[1]d","status":"completed"`, i))
		if i%100 == 0 {
			s.catchUp()
		}
	}
	agent.EndTurn("end_turn")
	s.reaches(session.Idle)
	s.stop()
	slow.catchUp()

	want := []string{"user: go"}
	for i := range rounds {
		want = append(want, "agent: "+text, fmt.Sprint("[completed] call ", i))
	}
	for _, seen := range []*tab{s, slow, w.another().open(s.ID())} {
		sameText(t, strings.Join(seen.lines(), "\n"), strings.Join(append(want, "-- end_turn"), "\n"))
	}
}

func TestAnEndlessLineFailsOnlyItsOwnSession(t *testing.T) {
	t.Parallel()
	w := newWindow(t)
	s, agent := w.working()
	other, otherAgent := w.working()
	block := bytes.Repeat([]byte("x"), 1<<20)
	for range acp.MaxLine>>20 + 8 {
		if _, err := agent.Write(block); err != nil {
			break
		}
	}
	s.fails("a line of more than 64 MB")
	contains(t, s.lines()[1], "-- error", "more than 64 MB")
	equal(t, mock.Alive(agent.PID), false)

	otherAgent.Say("Fine.")
	otherAgent.EndTurn("end_turn")
	other.reaches(session.Idle)
	other.shows("user: go", "agent: Fine.", "-- end_turn")
}

func TestLinesThatAreNoMessagesGoToTheLog(t *testing.T) {
	w := newWindow(t)
	s, agent := w.starting()
	junk := []string{"Loaded cached credentials.", `{"half":`, "[1]", `{"id":77,"result":{}}`, strings.Repeat("[", 100_000)}
	agent.Raw("\r\n" + strings.Join(junk, "\n"))
	agent.Open()
	s.reaches(session.Idle)
	s.stop()
	log, err := os.ReadFile(filepath.Join(w.Paths.State, "logs", s.ID()+".log"))
	must(t, err)
	contains(t, string(log), junk...)
}

func TestWhatIsUnknownNeverBreaksASession(t *testing.T) {
	s, agent := newWindow(t).working()
	agent.Notify("future/news", `[1,2]`)
	agent.Raw(`{"jsonrpc":"2.0","id":null,"method":"future/news"}`)
	agent.Notify("session/update", `{"sessionId":"s1","update":7}`)
	agent.Update("hologram", `"content":7,"status":{},"kind":[]`)
	agent.Update("agent_message_chunk", `"content":{"type":"smell"}`)
	agent.Update("usage_update", `"used":"lots"`)
	agent.Update("tool_call", `"toolCallId":"t","title":"Beam up","kind":"teleport","status":"warming",
		"content":[{"type":"beam"},7,{"type":"content","content":{"type":"text","text":"Done."}}]`)
	agent.Update("agent_message_chunk", `"messageId":7,"content":{"type":"text","text":"half \ud83d."}`)
	for id, method := range []string{"fs/read_text_file", "terminal/create"} {
		agent.Request(id, method, `{}`)
		contains(t, string(agent.Answer(id).Error), "-32601")
	}
	agent.Request(2, "session/request_permission", `{"sessionId":"s1"}`)
	contains(t, string(agent.Answer(2).Error), "-32602")
	agent.EndTurn("ran_out_of_ideas")
	s.reaches(session.Idle)
	s.shows("user: go", "[other pending] Beam up: Done.", "agent: half \uFFFD.", "-- ran_out_of_ideas")
}

func TestOddAnswersStillEndATurn(t *testing.T) {
	for members, want := range map[string]string{
		`"result":null`: "-- end_turn",
		`"result":{"stopReason":"end_turn","usage":{"totalTokens":1.5}},"error":null`: "-- end_turn",
		`"error":"out of credit"`: "-- error: out of credit",
		`"error":{"code":-32603,"message":"Internal error","data":{"details":"no disk"}}`: "-- error: Internal error: no disk",
	} {
		s, agent := newWindow(t).idle()
		s.send("go")
		agent.Raw(fmt.Sprintf(`{"id":%s,%s}`, agent.Prompt().ID, members))
		s.reaches(session.Idle)
		s.shows("user: go", want)
	}
}

func TestUpdatesAheadOfTheConversationsIDAreKept(t *testing.T) {
	s, agent := newWindow(t).starting()
	hello := agent.Hello()
	call := agent.Expect("session/new")
	agent.Update("available_commands_update", `"availableCommands":[{"name":"memory show","description":"Show it","input":{"hint":"which"}}]`)
	agent.Reply(call, `{"sessionId":"s1"}`)
	equal(t, fmt.Sprint(s.reaches(session.Idle).Commands), "[{memory show Show it which}]")

	equal(t, hello.Param("clientCapabilities", "subagents"), "{}")
	lacks(t, hello.Param("clientCapabilities"), `File":true`, `"terminal":true`)
}
