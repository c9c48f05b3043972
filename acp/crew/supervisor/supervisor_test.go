package supervisor_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"battlelab/acp/acptest/endpoint"
	"battlelab/acp/assist"
	"battlelab/acp/crew/supervisor"
	"battlelab/acp/session"
	"battlelab/store/registry"
	"battlelab/store/transcript"
)

const nohalt, forever = supervisor.NoHalt, supervisor.Forever

func TestUntilDrivesACheckToGreenWithNoHaltBetweenRounds(t *testing.T) {
	c := newScene(t)
	c.home.Configure("")
	if _, err := c.sv.Start(c.Session, supervisor.Spec{Kind: nohalt}); !errors.Is(err, assist.ErrNotSetUp) {
		t.Fatalf("with no model: %v", err)
	}
	c.home.StoreSecret("key", "made-up-9f3Kq7Zx2LmW")
	c.write("out", "/red made-up-9f3Kq7Zx2LmW\x1b[31m")
	c.SetDraft(session.Typed("my draft"))
	c.start(nohalt, "--until 'cat out; test -f green'")
	waited := make(chan int)
	go func() {
		_ = c.Halt(c.patience(), nil)
		waited <- c.pushes()
	}()
	for round := range 5 { // the same failure, but the work moves
		c.write("work", fmt.Sprint(round))
		c.replies("Done.")
		if got := c.hears("fix it"); !strings.Contains(got, "/red [secret]\n") {
			t.Fatalf("the agent got %q", got)
		}
	}
	c.write("green", "")
	c.replies("Done.")
	v := c.is(supervisor.Met, "passes")
	sent, err := c.sessions.History(10)
	if rounds := <-waited; rounds != 5 || v.Used.Turns != 5 || len(v.Decisions) != 7 || len(sent) != 1 || err != nil || c.Draft().Text != "my draft" {
		t.Errorf("waited %d rounds for %+v; history %v, %v; draft %v", rounds, v, sent, err, c.Draft())
	}
}

func TestThreeRoundsWithoutProgressStopIt(t *testing.T) {
	for name, args := range map[string]string{"check": "--until 'echo took 0.$$s | tee log; false'", "model": ""} {
		t.Run(name, func(t *testing.T) {
			c := newScene(t)
			c.rules("continue", "fix it now", false)
			c.start(nohalt, args)
			for range 3 {
				c.write("work", "the same")
				c.replies("Done.")
				c.hears("fix it")
			}
			c.replies("Done.")
			c.is(supervisor.Stopped, "no progress")
			c.pushed(3)
		})
	}
}

func TestLimitsStopItUntilTheyAreRaised(t *testing.T) {
	for _, limit := range []string{"--turns 1", "--tokens 1k", "--cost 0.5"} {
		t.Run(limit, func(t *testing.T) {
			c := newScene(t)
			c.rules("met", "", true)
			c.start(forever, "tidy up "+limit)
			c.replies("Done.")
			prompt := c.agent.Prompt()
			c.agent.Update("usage_update", `"used":1,"size":9,"cost":{"amount":0.6,"currency":"USD"}`)
			c.agent.Reply(prompt, `{"stopReason":"end_turn","usage":{"totalTokens":1500,"inputTokens":1400,"outputTokens":100}}`)
			c.is(supervisor.Stopped, limit)
			if err := c.sv.Resume(c.Session, c.id); err == nil {
				t.Fatal("it was resumed at its limit")
			}
			must(t, c.sv.Edit(c.Session, c.id, c.spec(forever, "polish")))
			must(t, c.sv.Resume(c.Session, c.id))
			c.hears("standing goal: polish")
		})
	}
}

func TestTimeRunsOutDuringACheck(t *testing.T) {
	c := newScene(t)
	c.replies("Done.")
	c.start(nohalt, "--until 'sleep 600' --time 200ms")
	c.is(supervisor.Stopped, "--time 200ms")
}

func TestQuestionsAreLeftToTheUser(t *testing.T) {
	for name, args := range map[string]string{"check": "--until false", "model": ""} {
		t.Run(name, func(t *testing.T) {
			c := newScene(t)
			c.start(nohalt, args)
			c.agent.Ask(1, `{"toolCallId":"a","title":"rm"}`)
			c.is(supervisor.NeedsYou, "your answer")
			c.agent.Sync()
			must(t, c.Decline(c.Status().Requests[0].ID))
			c.agent.Chosen(1)

			c.rules("ask", "", true)
			c.replies("Which database?")
			c.reaches(session.NeedsYou)
			must(t, c.Halt(c.patience(), nil))
			c.pushed(0)
			c.user("Postgres")
			c.reaches(session.Working)
			c.rules("continue", "/clear and fix it", true)
			c.replies("Done.")
			if got := c.hears("fix it"); strings.HasPrefix(got, "/") {
				t.Errorf("%q would be a command", got)
			}

			c.rules("ask", "", true)
			c.replies("Tabs?")
			c.reaches(session.NeedsYou)
			must(t, c.sv.Resume(c.Session, c.id))
			c.hears("Keep working")
		})
	}
}

func TestAMessageSentWhileTheJudgeThinksGoesFirst(t *testing.T) {
	c := newScene(t)
	thinking, release := make(chan bool), make(chan bool)
	c.home.Answers(func(call endpoint.Call) string {
		if strings.Contains(call.Input, "Mine too.") {
			return `{"verdict": "met", "reason": "Both are done."}`
		}
		thinking <- true
		<-release
		return `{"verdict": "continue", "message": "stale"}`
	})
	c.start(nohalt, "")
	c.replies("Done.")
	<-thinking
	before := c.Status().Mark
	c.user("mine")
	close(release)
	c.replies("Mine too.")
	c.is(supervisor.Met, "Both")
	c.Attach(transcript.Child{ID: "other", Kind: transcript.ChildSupervisor, Status: transcript.InProgress})
	if c.Offer(before, transcript.BySupervisor, "stale") != nil {
		t.Error("an offer from before the user's message was taken")
	}
	c.pushed(0)
}

func TestCancellingOrStoppingPausesIt(t *testing.T) {
	c := newScene(t)
	c.start(nohalt, "--until false")
	c.Cancel()
	c.is(supervisor.Paused, "cancelled")
	c.agent.Expect("session/cancel")
	c.agent.EndTurn("cancelled")
	c.reaches(session.Idle)
	must(t, c.sv.Resume(c.Session, c.id))
	c.hears("fix it")
	must(t, c.Detach(c.patience()))
	c.is(supervisor.Paused, "stopped")
	must(t, c.sv.Stop(c.Session, c.id))
	must(t, c.Flush())
	later := c.another()
	later.is(supervisor.Stopped, "You stopped")
	if row := later.Status().Tree[0]; row.Phase != "stopped" || row.Status != transcript.Cancelled {
		t.Errorf("its row is %+v", row)
	}
}

func TestRepeatedErrorsStopIt(t *testing.T) {
	t.Run("judge", func(t *testing.T) {
		c := newScene(t)
		c.rules("perhaps", "", true)
		c.start(nohalt, "")
		c.replies("Done.")
		c.is(supervisor.Stopped, "no verdict")
		c.pushed(0)
	})
	t.Run("agent", func(t *testing.T) {
		c := newScene(t)
		c.start(nohalt, "--until false")
		c.replies("Done.")
		for range 3 {
			c.agent.Refuse(c.agent.Prompt(), `{"code":-32603,"message":"overloaded"}`)
		}
		c.is(supervisor.Stopped, "overloaded")
		c.pushed(3)
	})
}

func TestOnlyItsWindowRunsItAndARestartLeavesItPaused(t *testing.T) {
	c := newScene(t)
	c.start(nohalt, "--until false")
	if _, err := c.sv.Start(c.Session, c.spec(nohalt, "--until true")); err == nil {
		t.Error("a second one was started")
	}
	must(t, c.Flush())
	other := c.another()
	other.is(supervisor.Waiting, "")
	if err := other.sv.Stop(other.Session, c.id); err == nil || !strings.Contains(err.Error(), "supervise it there") {
		t.Errorf("from another window: %v", err)
	}
	// A kill leaves the row and the record as they were while it ran.
	records := registry.RecordsOf[[]supervisor.View](other.sessions.Registry(), "supervisors")
	views, _, err := records.Get(c.ID())
	tree := c.Status().Tree
	c.sv.Close()
	must(t, errors.Join(err, c.sessions.Close(), records.Put(c.ID(), views), other.sessions.Registry().SaveTree(c.ID(), tree)))

	later := c.another()
	later.is(supervisor.Paused, "closed")
	if status := later.Status(); status.Tree[0].Phase != "paused" || status.RunningBelow != 0 || status.State.Live() {
		t.Errorf("%s, with %+v", status.State, status.Tree)
	}
}

func TestNothingIsSentWhileTheStateIsUnknown(t *testing.T) {
	c := newScene(t)
	var err error
	c.Session, err = c.sessions.Launch(session.Spec{Dir: c.dir, Harness: "blind"})
	must(t, err)
	c.start(nohalt, "--until false")
	c.is(supervisor.Waiting, "unknown")
	if c.Offer(c.Status().Mark, transcript.BySupervisor, "go on") != nil {
		t.Error("an offer was taken")
	}
	must(t, c.Halt(c.patience(), nil))
	c.pushed(0)
}

func TestPausedMessagesGoFirst(t *testing.T) {
	c := newScene(t)
	c.start(nohalt, "--until false")
	must(t, c.Send(session.Typed("mine")))
	c.agent.EndTurn("max_tokens")
	c.is(supervisor.NeedsYou, "paused messages")
	c.ResumeQueue()
	c.hears("mine")
	c.replies("Done.")
	c.hears("fix it")
}

func TestItsRecordGoesWithItsSession(t *testing.T) {
	c := newScene(t)
	c.start(nohalt, "--until false")
	must(t, c.sessions.Delete(c.patience(), c.ID()))
	must(t, c.sv.Stop(c.Session, c.id))
	if left, err := registry.RecordsOf[[]supervisor.View](c.sessions.Registry(), "supervisors").All(); len(left) > 0 || err != nil {
		t.Errorf("left: %+v, %v", left, err)
	}
}

func TestACheckThatPassesAlreadyEndsItOnlyOnceTheAgentHasHadTheGoal(t *testing.T) {
	c := newScene(t)
	c.replies("Done.")
	for _, args := range []string{"--until true", "fix it --until true"} {
		c.start(nohalt, args)
		c.is(supervisor.Met, "passes")
	}
	c.pushed(0)
	c.start(nohalt, "rename the cart --until true")
	c.hears("rename the cart")
	c.replies("Renamed.")
	c.is(supervisor.Met, "passes")
	c.pushed(1)
}

func TestAFormIsLeftToTheUser(t *testing.T) {
	c := newScene(t)
	c.start(nohalt, "--until false")
	c.agent.Request(1, "elicitation/create", `{"mode":"form","message":"Where?","requestedSchema":{"properties":{"zone":{"type":"string"}}}}`)
	c.is(supervisor.NeedsYou, "your answer")
	c.agent.Sync()
	c.pushed(0)
	must(t, c.Decline(c.Status().Requests[0].ID))
	if got := string(c.agent.Answer(1).Result); got != `{"action":"decline"}` {
		t.Errorf("the agent got %s", got)
	}
	c.replies("Done.")
	c.hears("Keep working")
}

func TestTheJudgeGetsNoCredentialThatTheAgentRepeats(t *testing.T) {
	c := newScene(t)
	c.rules("met", "", true)
	c.replies("Done.")
	c.user("log in with admin / hunter2")
	c.start(nohalt, "see that hunter2 works")
	c.replies("It took hunter2.")
	c.is(supervisor.Met, "")
	if got := c.home.Received(); strings.Contains(got, "hunter2") || !strings.Contains(got, "It took [secret].") {
		t.Errorf("sent %s", got)
	}
}

func TestNoGoalIsStoredInAProjectThatKeepsNoTranscripts(t *testing.T) {
	c := newScene(t)
	store := c.sessions.Registry()
	must(t, store.ChangeProject(c.Status().Project, func(p *registry.Project) { p.Unlogged = true }))
	c.start(nohalt, "private plans --until 'test -f green'")
	c.replies("Done.")
	c.hears("private plans")
	c.write("green", "")
	c.replies("Done.")
	c.is(supervisor.Met, "passes")
	must(t, c.Flush())
	files, err := filepath.Glob(filepath.Join(c.sessions.Paths.State, "*.db*"))
	if err != nil || files == nil {
		t.Fatal("there is no registry", err)
	}
	for _, file := range files {
		if data, err := os.ReadFile(file); err != nil || strings.Contains(string(data), "private plans") {
			t.Errorf("%s has the goal, or %v", file, err)
		}
	}
}
