package session_test

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

	"battlelab/acp/acptest/mock"
	"battlelab/acp/session"
	"battlelab/store/registry"
	"battlelab/store/transcript"
)

// loading takes the next launch as far as its session/load.
func loading(w *window) (*mock.Agent, mock.Message) {
	w.t.Helper()
	agent := w.program.Accept()
	agent.Hello(mock.Capable)
	call := agent.Expect("session/load")
	equal(w.t, call.Param("sessionId"), agent.Session)
	return agent, call
}

func reopen(w *window) *mock.Agent {
	w.t.Helper()
	agent, call := loading(w)
	agent.Reply(call, "null")
	return agent
}

// detached gives a session that has had one turn.
func detached(w *window, opened ...string) *tab {
	s, agent := w.working(opened...)
	agent.Say("Done.")
	agent.EndTurn("end_turn")
	s.reaches(session.Idle)
	s.stop()
	return s
}

var oneTurn = []string{"user: go", "agent: Done.", "-- end_turn"}

func TestResumePutsTheOptionsBackAndShowsNothingTwice(t *testing.T) {
	w := newWindow(t)
	id := detached(w, configOptions("big", "default")).ID()
	s := w.another().open(id[:6])
	s.send("more")
	agent, call := loading(w)
	replay, _ := chunks(50_000 / shrink)
	_, err := agent.Write(replay)
	must(t, err)
	agent.Update("tool_call", `"toolCallId":"old"`)
	agent.Update("session_info_update", `"title":"from the replay"`)
	equal(t, s.Status().State, session.Starting)
	agent.Reply(call, "{"+configOptions("small", "auto")+"}")
	takes(t, agent, "session/set_config_option", "value", "big", configOptions("big", "auto"))
	takes(t, agent, "session/set_config_option", "value", "default", configOptions("big", "default"))
	agent.Prompt()
	agent.Say("New.")
	agent.Sync()
	s.shows(append(oneTurn[:3:3], "user: more", "agent: New.")...)
	equal(t, []string{s.status.ID, s.status.Title, s.status.Mode}, []string{id, "go", "default"})
}

func TestResumeNeverGoesOnInAnotherMode(t *testing.T) {
	w := newWindow(t)
	s := detached(w, configOptions("small", "default"))
	s.send("more")
	agent, call := loading(w)
	agent.Reply(call, "{"+configOptions("small", "auto")+"}")
	agent.Refuse(agent.Expect("session/set_config_option"), `{"code":1,"message":"no"}`)
	s.fails("could not be set to default")
	equal(t, w.another().open(s.ID()).status.Mode, "default")
}

func TestAConversationThatCannotBeReopenedKeepsItsTranscript(t *testing.T) {
	w := newWindow(t)
	s := detached(w)
	for cause, failure := range map[string]string{
		"Resource not found": `{"code":-32002,"message":"Resource not found"}`,
		"no rollout found":   `{"code":-32603,"message":"Internal error","data":{"details":"no rollout found"}}`,
	} {
		s.Start(session.Choices{})
		agent, call := loading(w)
		agent.Refuse(call, failure)
		s.fails(cause, "the transcript is kept")
	}
	s.Start(session.Choices{})
	w.program.Accept().Hello()
	s.fails("it cannot reopen a conversation")
	w.another().open(s.ID()).shows(oneTurn...)
}

func TestASessionNeverPromptedIsNotStoredAndStartsAnew(t *testing.T) {
	w := newWindow(t)
	s, _ := w.idle()
	s.stop()
	equal(t, stored(w), 0)
	s.send("go")
	agent := w.program.Accept()
	agent.Open()
	agent.Prompt()
	equal(t, stored(w), 1)
}

func stored(w *window) int {
	all, err := w.another().Stored()
	must(w.t, err)
	return len(all)
}

func TestAConversationHasOneProcess(t *testing.T) {
	w := newWindow(t)
	s := detached(w)
	s.Start(session.Choices{})
	w.open(s.ID()[:6]).Start(session.Choices{})
	reopen(w)
	s.reaches(session.Idle)

	elsewhere := w.another().open(s.ID())
	elsewhere.send("me too")
	elsewhere.fails("live in a command")
	equal(t, w.program.Launched(), false)
}

func TestAWindowTakesUpWhereAnotherLeftOff(t *testing.T) {
	w := newWindow(t)
	s, agent := w.working()
	agent.Say("Half.")
	agent.Sync()
	must(t, s.Save())
	elsewhere := w.another().open(s.ID())
	agent.Say(" Whole.")
	agent.Sync()
	s.stop()

	elsewhere.send("more")
	reopen(w).Prompt()
	elsewhere.stop()
	want := []string{"user: go", "agent: Half. Whole.", "-- cancelled", "user: more", "-- cancelled"}
	elsewhere.shows(want...)
	w.another().open(s.ID()).shows(want...)
}

func TestAStartRightAfterAStopIsARestart(t *testing.T) {
	w := newWindow(t)
	s, agent := w.working()
	s.Stop()
	s.Start(session.Choices{})
	reopen(w)
	s.reaches(session.Idle)
	equal(t, mock.Alive(agent.PID), false)
}

func TestCallsThatACrashLeftOpenAreClosedOnResume(t *testing.T) {
	w := newWindow(t)
	record := registry.Session{ID: "crashed", Conversation: "s1", Workspace: registry.Workspace{Dir: w.Paths.Home, Harness: "mock"}}
	record.Prompted = true
	open := transcript.Entry{Kind: transcript.KindTool, Text: "key " + secret, Tool: &transcript.Tool{Title: "Build", Status: transcript.InProgress}}
	r := registry.Open(w.Paths.State)
	must(t, r.Save(record, []registry.Change{{Entry: open}}))
	must(t, r.Close())

	s := w.open("crashed")
	s.Start(session.Choices{})
	reopen(w)
	s.reaches(session.Idle)
	s.stop()
	must(t, s.status.Unsaved)
	w.another().open("crashed").shows("[cancelled] Build: key [secret]")
}

func TestWindowsDoNotEraseEachOthersSessions(t *testing.T) {
	w := newWindow(t)
	w.program.Serve(func(a *mock.Agent) {
		a.Open()
		a.Prompt()
		a.EndTurn("end_turn")
	})
	var all sync.WaitGroup
	for range 12 {
		s := w.another().launch("mock", session.Choices{})
		all.Go(func() {
			if _, err := s.Exchange(t.Context(), session.Typed("go"), nil); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	equal(t, stored(w), 12)
}

func TestAFailureToSaveIsShownAndMadeUpFor(t *testing.T) {
	w := newWindow(t)
	obstacle := filepath.Join(w.Paths.State, "registry.db")
	must(t, os.MkdirAll(obstacle, 0o700))
	s, agent := w.working()
	contains(t, s.Status().Unsaved.Error(), obstacle)

	must(t, os.Remove(obstacle))
	agent.Say("Done.")
	agent.EndTurn("end_turn")
	s.catchUp()
	s.until("it is saved", func() bool { return s.status.Unsaved == nil && s.status.State == session.Idle })
	s.stop()
	w.another().open(s.ID()).shows(oneTurn...)
}
