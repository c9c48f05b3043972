package session_test

import (
	"fmt"
	"strings"
	"testing"

	"battlelab/acp/acptest/mock"
	"battlelab/acp/session"
	"battlelab/store/registry"
	"battlelab/store/transcript"
)

// chunks gives a reply of numbered chunks, as it is sent and as it should be shown.
func chunks(count int) (wire []byte, text string) {
	before, after, _ := strings.Cut(mock.UpdateLine("s1", "agent_message_chunk", `"messageId":"m1"`, mock.Content("@")), "@")
	var all strings.Builder
	for i := range count {
		word := fmt.Sprintf("some **words** no %05d ", i)
		all.WriteString(word)
		wire = append(wire, before+word+after+"\n"...)
	}
	return wire, all.String()
}

// longOutput gives a tool call whose output makes a line of 30 MB.
func longOutput() (wire []byte, text string) {
	text = strings.Repeat("a line of what the tool printed, as long as a line of code usually is\n", 30<<20/70/shrink)
	return []byte(mock.UpdateLine("s1", "tool_call", `"toolCallId":"t","title":"cat","status":"completed"`, mock.Output(text)) + "\n"), text
}

// benchmarkTurn times a turn from the pipe to the subscriber and the registry.
func benchmarkTurn(b *testing.B, wire []byte) {
	b.SetBytes(int64(len(wire)))
	b.ReportAllocs()
	for b.Loop() {
		b.StopTimer()
		s, agent := newWindow(b).working()
		b.StartTimer()
		go func() {
			_, _ = agent.Write(wire) // a failure keeps the turn from ending
			agent.EndTurn("end_turn")
		}()
		s.reaches(session.Idle)
		must(b, s.Save())
	}
}

func BenchmarkTwentyThousandChunks(b *testing.B) {
	wire, _ := chunks(20_000)
	benchmarkTurn(b, wire)
}

func BenchmarkThirtyMegabyteLine(b *testing.B) {
	wire, _ := longOutput()
	benchmarkTurn(b, wire)
}

// Events merge into entries, about ten to one in recorded turns. One to one is the worst case.
func BenchmarkOpenFiftyThousandEvents(b *testing.B) {
	for _, count := range []int{5_000, 50_000} {
		b.Run(fmt.Sprint(count, " entries"), func(b *testing.B) {
			w := newWindow(b)
			changes := make([]registry.Change, count)
			for i := range changes {
				entry := transcript.Entry{Seq: i, Kind: transcript.KindAgent, Text: strings.Repeat("some words of a message ", 50_000/count)}
				if i%2 == 1 {
					entry.Kind, entry.Tool = transcript.KindTool, &transcript.Tool{
						ID: fmt.Sprint("call_", i), Title: "Run the tests", Kind: "execute", Status: transcript.Completed, Command: "go test ./...",
					}
				}
				changes[i].Entry = entry
			}
			stored := registry.Open(w.Paths.State)
			must(b, stored.Save(registry.Session{ID: "long", Workspace: registry.Workspace{Dir: "/", Harness: "mock"}}, changes))
			must(b, stored.Close())
			b.ReportAllocs()
			for b.Loop() {
				m := session.NewManager(w.Config)
				_, err := m.Open("long")
				must(b, err)
				updates, err := m.Subscribe().Next(b.Context())
				must(b, err)
				equal(b, len(updates[0].Entries), count)
				must(b, m.Close())
			}
		})
	}
}
