package session_test

import (
	"fmt"
	"testing"
	"time"

	"battlelab/acp/acptest/mock"
	"battlelab/acp/session"
	"battlelab/store/transcript"
)

func TestExchangeWaitsUntilTheSessionHalts(t *testing.T) {
	for name, c := range map[string]struct {
		turn func(*mock.Agent, mock.Message)
		want string
	}{
		"a request and a subagent": {func(a *mock.Agent, _ mock.Message) {
			a.Ask(0, `{"toolCallId":"t"}`)
			a.Say(a.Chosen(0))
			a.Update("subagent_update", `"sessionId":"child","state":{"state":"running"}`)
			a.EndTurn("end_turn")
			a.Sync()
			a.Say("Late.")
			a.Update("subagent_update", `"sessionId":"child","state":{"state":"idle"}`)
		}, `"reject\n\nLate." end_turn <nil>`},
		"an error said twice": {func(a *mock.Agent, prompt mock.Message) {
			a.Say("API Error: 400 too long")
			a.Refuse(prompt, `{"code":-32603,"message":"Internal error: API Error: 400 too long"}`)
		}, `"API Error: 400 too long" error the model failed: API Error: 400 too long`},
		"a crash": {func(a *mock.Agent, _ mock.Message) {
			a.Say("Half")
			a.Exit(2)
		}, `"Half" error mock stopped: it ended with exit status 2`},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWindow(t, func(c *session.Config) { c.Settle = time.Millisecond })
			w.program.Serve(func(a *mock.Agent) {
				a.Open()
				c.turn(a, a.Prompt())
			})
			s := w.launch("mock", session.Choices{})
			outcome, err := s.Exchange(t.Context(), session.Typed("go"), func(r transcript.Request) { must(t, s.Decline(r.ID)) })
			equal(t, fmt.Sprintf("%q %s %v", outcome.Reply, outcome.Reason, err), c.want)
		})
	}
}

func TestExchangeDoesNotWaitForAMessageThatIsHeldBack(t *testing.T) {
	w := newWindow(t)
	w.program.Serve(func(a *mock.Agent) {
		a.Hello()
		call := a.Expect("session/new")
		a.Ask(0, `{"toolCallId":"trust"}`)
		a.Answer(0)
		a.Reply(call, `{"sessionId":"s1"}`)
	})
	s := w.launch("mock", session.Choices{})
	_, err := s.Exchange(t.Context(), session.Typed("go"), func(r transcript.Request) { must(t, s.Decline(r.ID)) })
	contains(t, fmt.Sprint(err), "held back")
}
