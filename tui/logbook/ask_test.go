package logbook

import (
	"net/http"
	"strings"
	"testing"

	"battlelab/acp/acptest/endpoint"
	"battlelab/acp/assist"
	"battlelab/store"
)

func newAsking(t *testing.T) (scene, *endpoint.Server) {
	s, server := newScene(t), endpoint.Start(t)
	must(t, store.WriteFile(s.page.Sessions.Paths.Settings, []byte(server.Settings())))
	s.page.Assistant = assist.New(s.page.Sessions)
	server.Says(`{"answer": "It was rounded twice.", "sessions": [{"id": "old"}, {"id": "new", "seq": 60, "why": "names the cause"}]}`)
	return s, server
}

func (s scene) ask(question string) {
	s.Press("ctrl+u")
	s.Type(question)
	s.Press("ctrl+o")
}

func TestALinkOpensTheConversationAtTheHit(t *testing.T) {
	s, _ := newAsking(t)
	s.Type("why was the rounding wrong?")
	s.Sees("Nothing matches", "ctrl+o asks it as a question")
	s.Press("ctrl+o")
	s.Sees("It was rounded twice.", "1 link", "names the cause", "The rounding happens twice.")
	s.Lacks("Deploy the blog")
	s.Press("enter")
	s.Sees("read only", "The rounding happens twice.")
	s.Lacks("Step 199")
	s.Press("esc", "esc")
	s.Sees("It was rounded twice.")
	s.Press("esc", "esc")
	s.Sees("2 sessions")
}

func TestAFailureKeepsTheLastAnswer(t *testing.T) {
	s, server := newAsking(t)
	s.ask("the rounding?")
	server.Handle(func(w http.ResponseWriter, _ *http.Request, _ endpoint.Call) { w.WriteHeader(http.StatusUnauthorized) })
	for question, failure := range map[string]string{"which step?": "401", "postgres://bob:hunter2x@db/shop": "credential"} {
		s.ask(question)
		s.Sees(failure)
		s.Press("esc")
		s.Sees("the rounding?", "It was rounded twice.", "names the cause")
	}
	s.ask("kubernetes?")
	s.Sees("Nothing matches the question", "Nothing was sent")
	if calls := server.Calls(); len(calls) != 2 {
		t.Errorf("%d calls", len(calls))
	}
}

func TestAnAnswerScrollsAndFollowsLaterChanges(t *testing.T) {
	s, server := newAsking(t)
	server.Says(`{"answer": "It was plum-tree-harbour. ` + strings.Repeat("And so on. ", 170) + `The end.", "sessions": [{"id": "new"}]}`)
	s.ask("the rounding?")
	s.Lacks("The end.")
	s.page.Sessions.Redactor.Add("plum-tree-harbour")
	s.Run(s.page.Enter())
	s.Sees("It was [secret].", "1 link")
	s.Press("pgdown", "pgdown", "pgdown")
	s.Sees("The end.")
	s.Press("ctrl+x", "down", "enter")
	s.Sees("0 links")
}
