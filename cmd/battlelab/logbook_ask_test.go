package main

import (
	"fmt"
	"strings"
	"testing"

	"battlelab/acp/acptest/endpoint"
)

// withAnswer sets up a model that links the user's one session, and a stranger.
func (u *user) withAnswer() (*endpoint.Server, string) {
	server, id := endpoint.Start(u.t), u.listSessions()[0].ID
	u.configure(server.Settings())
	server.Says(fmt.Sprintf(`{"answer": "You mended it there.", "sessions": [{"id": "madeup234567"}, {"id": %q, "seq": 0, "why": "the request"}]}`, id))
	return server, id
}

func TestLogbookAskAnswersFromWhatItMaySend(t *testing.T) {
	u := withConversation(t)
	u.pipe(pasted, 0, "var", "set", "token", "--secret")
	const question = "where was I mending things?"
	want(t, "with no model", strings.Contains(u.call(1, "logbook", "ask", question).stderr, "no model is set up"), true)
	server, id := u.withAnswer()

	shown := u.call(0, "logbook", "ask", question).stdout
	want(t, shown, strings.HasPrefix(shown, "You mended it there.\n") && strings.Contains(shown, id) && !strings.Contains(shown, "madeup"), true)
	type answer struct {
		Answer   string
		Sessions []struct{ ID, Why string }
	}
	got := decode[answer](t, u.call(0, "logbook", "ask", "--json", question).stdout)
	want(t, "the JSON", fmt.Sprint(got), "{You mended it there. [{"+id+" the request}]}")
	sent := server.Received()
	want(t, sent, strings.Contains(sent, "with [secret]") && !strings.Contains(sent, pasted), true)

	u.call(2, "logbook", "ask", " ")
	u.call(1, "logbook", "ask", "mend postgres://bob:hunter2x@db/shop")
	u.call(0, "logbook", "ask", "--harness=codex", question)
	u.call(0, "session", "archive", id)
	want(t, "no hits", strings.HasPrefix(u.call(0, "logbook", "ask", question).stdout, "Nothing matches"), true)
	want(t, "calls", len(server.Calls()), 2)
}

func TestTheLogbookPageAsks(t *testing.T) {
	u := newUser(t).withScripted()
	u.run(0, "--harness", "scripted", "Mend the checkout")
	u.withAnswer()
	w := u.openSized(80, 24)
	w.menu("3")
	w.WaitFor("1 session")
	w.Type("where was I mending things?")
	w.Press("ctrl+o")
	w.WaitFor("You mended it there.", "the request")
	w.Press("enter")
	w.WaitFor("read only", "Mend the checkout")
	w.quit()
}
