package mission_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"battlelab/acp/acptest/endpoint"
	"battlelab/acp/acptest/mock"
	"battlelab/acp/crew/mission"
	"battlelab/acp/session"
	"battlelab/store/registry"
)

func ruling(verdict string, confidence float64, evidence int, quote string) string {
	return fmt.Sprintf(`{"rulings": [{"objective": 1, "verdict": %q, "confidence": %v, "evidence": %d, "quote": %q, "reason": "So I find."}]}`,
		verdict, confidence, evidence, quote)
}

func TestObjectivesAreMetAtTheSameMoment(t *testing.T) {
	c := newScene(t, "Make both")
	c.dispatch(exists("a"), exists("b"))
	c.write("a", "")
	c.replies("Both are done.")
	c.hears("2. b exists")
	c.must(os.Rename(filepath.Join(c.dir, "a"), filepath.Join(c.dir, "b")))
	c.replies("Now they are.")
	c.hears("1. a exists")
	c.write("a", "")
	c.replies("Truly.")
	c.is("review", "2 of 2")
	if calls := c.home.Calls(); len(calls) > 0 {
		t.Errorf("commands need no model, but it got %v", calls)
	}
	c.ok(c.Finish(c.id))
	if m := c.ok(c.Reopen(c.id)); m.State != mission.Planned || m.Held() != 0 || m.ToAccept() >= 0 || len(m.Sessions) != 1 {
		t.Errorf("%+v", m)
	}
}

func TestOnlyAVerifiedQuoteMeetsAnObjective(t *testing.T) {
	for name, test := range map[string]struct{ reply, push string }{
		"a tool's output":      {ruling("met", 0.95, 1, "12 tests passed"), ""},
		"the agent's claim":    {ruling("met", 1, 1, "I claim it works"), "not in the evidence"},
		"a subagent's claim":   {ruling("met", 1, 3, "my helper says so"), "not in the evidence"},
		"from before the edit": {ruling("met", 1, 1, "an earlier success"), "not in the evidence"},
		"an echo":              {ruling("met", 1, 2, "all is well here"), "the agent itself"},
		"no quote":             {ruling("met", 1, 1, ""), "too little"},
		"a doubt":              {ruling("met", 0.6, 1, "12 tests passed"), "not sure"},
		"could not check":      {ruling("unknown", 1, 1, "12 tests passed"), "So I find"},
		"no ruling":            {`{"rulings": [{"objective": 7}]}`, "no ruling"},
	} {
		t.Run(name, func(t *testing.T) {
			c := newScene(t, "Make it work")
			c.home.Says(test.reply)
			c.dispatch(mission.Objective{Text: "It works"})
			c.tool("1", "execute", "make early", "an earlier success")
			c.tool("2", "edit", "Edit main.go", "edited")
			c.tool("3", "execute", "make test", "ok: 12 tests passed")
			c.tool("4", "execute", "echo all is well here", "all is well here")
			c.tool("5", "think", "Ask a helper", "my helper says so")
			c.replies("I claim it works")
			if test.push != "" {
				c.hears(test.push)
			} else if found := c.is("review", "").Objectives[0].Finding; found.Quote != "12 tests passed" || found.Source != "the output of make test" {
				t.Errorf("%+v", found)
			}
			if sent := c.home.Received(); strings.Contains(sent, "I claim") || strings.Contains(sent, "my helper") {
				t.Errorf("the judge was given a claim:\n%s", sent)
			}
		})
	}
}

func TestNoSecretReachesTheModel(t *testing.T) {
	const known = "plum-orchard-lantern"
	shaped := "ghp_" + strings.Repeat("aB3xK9", 6)
	c := newScene(t, "Log in with "+known+"\n\nOr use "+shaped)
	c.home.StoreSecret("token", known)
	c.write(known+".txt", "")
	git := exec.Command("sh", "-c", "git init -q && git -c user.name=t -c user.email=t@example.invalid commit -q --allow-empty -m first")
	git.Dir, git.Env = c.dir, c.sessions.Env
	c.must(git.Run())
	c.home.Answers(func(call endpoint.Call) string {
		if strings.Contains(call.Input, "objectives_to_judge") {
			return ruling("met", 1, 1, "+func Login() {}")
		}
		return `{"objectives": [{"text": "It logs in"}], "loadout": 1, "message": "Go"}`
	})
	c.ok(c.Propose(t.Context(), c.id))
	c.dispatch(mission.Objective{Text: "It logs in with " + known})
	c.write("login.go", "func Login() {}\n// "+known+"\n\nvar key = \""+shaped+"\"\n")
	c.write(".env", "PLACE=somewhere-private")
	c.tool("1", "execute", "login "+shaped, "welcome, "+known+"\n\n"+shaped)
	c.replies("Done.")
	if m := c.is("review", ""); strings.Contains(fmt.Sprint(m), known) || m.Objectives[0].Finding.Source != "the diff of login.go" {
		t.Errorf("%+v", m)
	}
	sent := c.home.Received()
	for text, want := range map[string]bool{known: false, shaped: false, "somewhere-private": false, "Log in with": true, "welcome": true} {
		if strings.Contains(sent, text) != want {
			t.Errorf("%q was sent: want %v, in\n%s", text, want, sent)
		}
	}
}

func TestAProjectWithoutTranscriptsKeepsNoQuote(t *testing.T) {
	c := newScene(t, "Make it work")
	c.must(c.sessions.ChangeProject(c.dir, func(p *registry.Project) { p.Unlogged = true }))
	c.home.Says(ruling("met", 1, 1, "12 tests passed"))
	c.dispatch(mission.Objective{Text: "It works"})
	c.tool("1", "execute", "make test", "12 tests passed")
	c.replies("Done.")
	if found := c.is("review", "").Objectives[0].Finding; found != (mission.Finding{Result: mission.Met}) {
		t.Errorf("%+v", found)
	}
}

func TestAFailingJudgeMeetsNothing(t *testing.T) {
	c := newScene(t, "Make it work")
	c.home.Says("no JSON here")
	c.dispatch(mission.Objective{Text: "It works"})
	c.tool("1", "execute", "make test", "12 tests passed")
	c.replies("Done.")
	if m := c.is("failed", "Three errors"); m.Objectives[0].Finding.Result != mission.Unchecked {
		t.Errorf("%+v", m)
	}
}

func TestWithNoModelTheUserTicksAndWaivesFromAnyWindow(t *testing.T) {
	c := newScene(t, "Make it nice")
	c.home.Configure(c.settings)
	c.dispatch(mission.Objective{Text: "It is nice"}, mission.Objective{Text: "It is neat"})
	c.replies("It is.")
	m := c.is("running, needs you", "0 of 2")
	c.ok(c.Tick(c.id, 0, m.Objectives[0]))
	c.is("running, needs you", "1 of 2")

	c.must(c.session().Send(session.Typed("Change it")))
	c.hears("Change it")
	c.refused("still at work")(c.Tick(c.id, 1, m.Objectives[1]))
	c.replies("Changed.")
	c.is("running, needs you", "0 of 2")

	other := c.another()
	other.ok(other.Tick(c.id, 0, m.Objectives[0]))
	other.is("running, needs you", "1 of 2")
	other.ok(other.Waive(c.id, 1, m.Objectives[1]))
	other.is("review", "2 of 2")
}

func TestALimitFailsItAndItResumes(t *testing.T) {
	c := newScene(t, "Make a")
	c.dispatch(exists("a"))
	views, err := c.sv.Watch(c.session()).Next(t.Context())
	c.must(err)
	views[0].Limits.Turns = 1
	c.must(c.sv.Edit(c.session(), views[0].ID, views[0].Spec))
	c.replies("No.")
	c.hears("a exists")
	c.replies("Still no.")
	c.is("failed", "--turns 1")

	c.ok(c.Resume(c.id))
	c.hears("a exists")
	c.write("a", "")
	c.replies("There.")
	c.is("review", "")
}

func TestAfterARestartNothingRunsUntilItIsResumed(t *testing.T) {
	c := newScene(t, "Make a")
	c.dispatch(exists("a"))
	c.replies("No.")
	c.hears("a exists")
	c.quit()
	c.window().is("running, paused", "closed")
	if c.program.Launched() {
		t.Fatal("an agent was started unasked")
	}
	c.write("a", "")
	c.ok(c.Resume(c.id))
	agent := c.program.Accept()
	agent.Hello(mock.Capable)
	agent.Reply(agent.Expect("session/load"), "{}")
	c.is("review", "")
}

func TestAbandoningItInAnotherWindowCancelsTheTurn(t *testing.T) {
	c := newScene(t, "Make a")
	c.dispatch(exists("a"))
	other := c.another()
	other.is("running", "")
	other.refused("running already")(other.Resume(c.id))
	other.ok(other.Abandon(c.id))
	c.agent.Expect("session/cancel")
	c.agent.EndTurn("cancelled")

	// Its supervisor has no say any more, even if the user resumes that.
	watch := c.sv.Watch(c.session())
	views, err := watch.Next(t.Context())
	c.must(err)
	c.write("a", "")
	c.must(c.sv.Resume(c.session(), views[0].ID))
	for stopped := false; !stopped; stopped = views[0].State.Ended() {
		views, err = watch.Next(t.Context())
		c.must(err)
	}
	if m := c.is("abandoned", ""); m.Held() != 0 {
		t.Errorf("%+v", m)
	}
}

func TestEvidenceIsWhatChangedSinceTheDispatch(t *testing.T) {
	c := newScene(t, "Make it work")
	git := func(script string) {
		cmd := exec.Command("sh", "-c", script+" && git -c user.name=t -c user.email=t@example.invalid commit -q --allow-empty -m step")
		cmd.Dir, cmd.Env = c.dir, c.sessions.Env
		c.must(cmd.Run())
	}
	git("git init -q")
	c.write("diary.txt", "the user's own notes\n")
	c.write("shared.go", "func Early() {}\n")
	c.home.Says(ruling("met", 1, 1, "+func Committed() {}"))
	c.dispatch(mission.Objective{Text: "It works"})
	c.write("committed.go", "func Committed() {}\n")
	c.write("shared.go", "func Later() {}\n")
	git("git add .")
	c.replies("Done.")
	c.is("review", "")
	if sent := c.home.Received(); strings.Contains(sent, "own notes") || !strings.Contains(sent, "Later") {
		t.Errorf("the judge was given:\n%s", sent)
	}
	c.refused("close it first")(mission.Mission{}, c.Delete(c.id))
}

func TestAnotherProjectWithdrawsAcceptance(t *testing.T) {
	c := newScene(t, "Make a")
	c.ok(c.Accept(c.id, 0, c.ok(c.plan(exists("a"))).Objectives[0]))
	if m := c.ok(c.SetBrief(c.id, c.dir, "Make a, please")); m.ToAccept() >= 0 {
		t.Errorf("a new brief alone withdrew it: %+v", m)
	}
	if m := c.ok(c.SetBrief(c.id, t.TempDir(), "Make a")); m.ToAccept() != 0 {
		t.Errorf("it is still accepted: %+v", m)
	}
}
