package main

import (
	"net/http"
	"path/filepath"
	"testing"

	"battlelab/acp/acptest/endpoint"
)

// withLearner adds the loadout "learner", whose kit has self-learning on.
func (u *user) withLearner(harness string) *user {
	kit := filepath.Join(u.paths.Kits, "house")
	u.write(filepath.Join(kit, "rules.md"), "Keep to the house rules.")
	u.write(filepath.Join(kit, "kit.toml"), "self_learning = true\n")
	u.configure("[loadout.learner]", `harness = "`+harness+`"`, `kits = ["house"]`)
	return u
}

func TestArchivingLearnsAndTheFoldShowsIt(t *testing.T) {
	u := newUser(t).withScripted().withLearner("scripted")
	archived := func(message string) string {
		return u.call(0, "session", "archive", u.run(0, "--loadout", "learner", message).Session).stderr
	}
	want(t, "what is said with no model", archived("hello, first"), "")

	model := endpoint.Start(t)
	u.configure(model.Settings())
	model.Handle(func(w http.ResponseWriter, _ *http.Request, _ endpoint.Call) { w.WriteHeader(http.StatusUnauthorized) })
	wantIn(t, "the failure", archived("hello, second"), "the session is archived, but self-learning failed", "401")
	model.Says(`{"add": ["Greet the user warmly."]}`)
	wantIn(t, "the result", archived("hello, third"), "waiting for self-learning", "house #1: 1 added", "Self-learning fold")
	wantIn(t, "what was read", model.Calls()[1].Input, "hello, first", "hello, second", "hello, third")

	u.run(0, "--loadout", "learner", "hello, fourth")
	model.Says(`{"replace": [{"id": 1, "text": "Greet the user briefly."}]}`)
	w := u.openSized(80, 24, "--continue")
	w.WaitFor("a message resumes it", "Self-learning")
	w.send("/archive")
	w.WaitFor("Self-learning: house #2: 1 changed.")
	w.Press("end", "enter")
	w.WaitFor("run now", "house #2")
	w.Press("ctrl+l")
	w.WaitFor("nothing is new since the last pass")
	want(t, "the calls", len(model.Calls()), 3)
	w.Press("down", "enter")
	w.WaitFor("- Greet the user warmly.", "+ Greet the user briefly.")
	w.Press("esc")
	w.WaitGone("briefly")
	w.Press("down", "enter")
	w.WaitFor("+ Greet the user warmly.")
	w.Press("r")
	w.WaitFor("Later passes conflict", "Pass 2 has since changed")
	w.Press("esc")
	w.WaitGone("Later passes conflict")
	w.Press("esc")
	w.WaitGone("warmly")
	w.WaitFor("Self-learning (2)")
	w.quit()
}
