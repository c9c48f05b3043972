package session_test

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"battlelab/acp/acptest/mock"
	"battlelab/acp/session"
)

// started runs a script that ends by writing a pid to the file $F, and returns that pid.
func started(t *testing.T, run func(string) int, script string) (pid int) {
	file := filepath.Join(t.TempDir(), "pid")
	run("F='" + file + "'; " + script)
	mock.Eventually(t, "the script has started", func() bool {
		data, _ := os.ReadFile(file)
		pid, _ = strconv.Atoi(strings.TrimSpace(string(data)))
		return pid != 0
	})
	t.Cleanup(func() {
		if mock.Alive(pid) {
			_ = syscall.Kill(pid, syscall.SIGKILL) // it may have ended meanwhile
		}
	})
	return pid
}

// offspring starts children that all hold the agent's output open.
func offspring(t *testing.T, agent *mock.Agent) map[string]int {
	return map[string]int{
		"the harness":                  agent.PID,
		"a child":                      agent.Spawn("exec sleep 600"),
		"a child with no environment":  agent.Spawn("exec env -i sleep 600"),
		"a child in its own session":   agent.Detach("exec sleep 600"),
		"an orphan in another session": started(t, agent.Detach, `sleep 600 & echo $! >"$F"`),
	}
}

func allGone(t *testing.T, pids map[string]int) {
	t.Helper()
	for what, pid := range pids {
		if pid == 0 || mock.Alive(pid) {
			t.Errorf("%s (pid %d) is still there", what, pid)
		}
	}
}

func TestNothingThatASessionStartedOutlivesIt(t *testing.T) {
	for name, end := range map[string]func(*window, *tab, *mock.Agent){
		"stop":  func(_ *window, s *tab, _ *mock.Agent) { s.stop() },
		"quit":  func(w *window, _ *tab, _ *mock.Agent) { must(w.t, w.Close()) },
		"crash": func(_ *window, s *tab, a *mock.Agent) { a.Exit(1); s.reaches(session.Failed) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWindow(t)
			s, agent := w.working()
			pids := offspring(t, agent)
			_, bystander := w.another().working()
			end(w, s, agent)
			allGone(t, pids)
			bystander.Sync()
		})
	}
}

func TestWhatIgnoresBeingAskedToEndIsKilled(t *testing.T) {
	t.Parallel()
	w := newWindow(t)
	_, agent := w.working()
	pids := offspring(t, agent)
	pids["a child that ignores SIGTERM"] = started(t, agent.Detach, `trap '' TERM; echo $$ >"$F"; exec env -i sleep 600`)
	agent.Linger()
	must(t, w.Close())
	allGone(t, pids)
}

func TestTheLastAnswerComesBeforeTheExitThoughAStrayHoldsThePipe(t *testing.T) {
	t.Parallel()
	s, agent := newWindow(t).working()
	// With no parent, group or environment of ours, nothing says whose it is.
	started(t, agent.Detach, `env -i /bin/sh -c 'echo $$ >"$0"; exec /bin/sleep 600' "$F" &`)
	agent.Say("All made")
	agent.EndTurn("end_turn")
	agent.Exit(0)
	s.fails("exit status 0")
	s.shows("user: go", "agent: All made", "-- end_turn")
}

func TestADeathAtStartIsReportedWithTheEndOfStderr(t *testing.T) {
	s, agent := newWindow(t).starting()
	s.send("go")
	agent.Stderr(strings.Repeat("chatter chatter\n", 1<<16) + "no config was made")
	agent.Raw(strings.Repeat("noise ", 1000))
	agent.Exit(3)
	s.fails("did not start", "exit status 3", "chatter\nno config was made")
	equal(t, len(s.status.Problem.Error()) < 1000, true)
	equal(t, s.queue(), []string{"go (paused)"})
}

func TestAStallAtStartTimesOutWithTheEndOfStderr(t *testing.T) {
	w := newWindow(t)
	s, agent := w.starting()
	hello := agent.Expect("initialize")
	agent.Stderr("waiting for a browser\n")
	w.SetPatience(s.Session, time.Millisecond)
	agent.Reply(hello, `{"protocolVersion":1}`)
	s.fails("no answer in 1ms", "waiting for a browser")
	equal(t, mock.Alive(agent.PID), false)
}

func TestAStallAtStartCanBeCancelled(t *testing.T) {
	s, agent := newWindow(t).starting()
	agent.Expect("initialize")
	s.Cancel()
	s.fails("you stopped it")
	equal(t, mock.Alive(agent.PID), false)
}

func TestADeathInATurnClosesWhatWasOpen(t *testing.T) {
	s, agent := newWindow(t).working()
	agent.Ask(0, `{"toolCallId":"t","title":"Push"}`)
	request := s.asks(1)[0]
	must(t, syscall.Kill(agent.PID, syscall.SIGKILL))
	s.fails("signal: killed")
	s.shows("user: go", "[cancelled] Push", "-- error: The harness stopped: it ended with signal: killed")
	contains(t, s.Decline(request.ID).Error(), "no longer asking")
}

func TestClosingEndsAReadinessCheckAndStartsNothingMore(t *testing.T) {
	w := newWindow(t)
	s, _ := w.idle()
	h := w.install("claude")
	checked := make(chan error)
	go func() {
		_, err := w.Check(context.Background(), h)
		checked <- err
	}()
	agent := w.program.Accept()
	must(t, w.Close())
	equal(t, mock.Alive(agent.PID), false)
	equal(t, <-checked != nil, true)

	contains(t, s.Send(session.Typed("go")).Error(), "closing")
	s.Start(session.Choices{})
	equal(t, s.Status().State, session.Detached)
}

func TestTheEnvironmentIsInheritedWithoutNestingMarkersOrOurOwn(t *testing.T) {
	kept := []string{"ANTHROPIC_API_KEY=made-up", "CLAUDE_CONFIG_DIR=/c"}
	dropped := []string{"CLAUDECODE=1", "CODEX_THREAD_ID=1", "GEMINI_CLI=1", "BATTLELAB_SOCKET=x", "AGENT_SESSIONS_TEMPLATE_SECRETS_KEY=/k"}
	w := newWindow(t, func(c *session.Config) { c.Env = append(append(c.Env, kept...), dropped...) })
	s, agent := w.idle()
	env := strings.Join(agent.Env, "\n")
	contains(t, env, kept...)
	lacks(t, env, dropped...)
	equal(t, []string{agent.Dir, agent.Getenv("PWD")}, []string{s.status.Dir, s.status.Dir})
}
