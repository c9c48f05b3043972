package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"battlelab/acp/acptest/mock"
)

// withRelay adds a workflow in which one loadout's answer goes to a second.
func (u *user) withRelay(first, second string) {
	u.write(filepath.Join(u.paths.Workflows, "relay.toml"), fmt.Sprintf(`[input.topic]
[[phase]]
name = "Draft"
[[phase.member]]
name = "writer"
loadout = %q
prompt = "Write of {{topic}}"
[[phase]]
name = "Check"
[[phase.member]]
name = "checker"
loadout = %q
prompt = "Check this: {{writer}}"
`, first, second))
}

// workflowRun is what the workflow commands print of a run.
type workflowRun struct {
	ID, Name, State, Phase, Session string
	Members                         []struct{ Name, State, Session, Answer, Cause string }
	Result                          map[string]string
	Rejected                        []string
}

func (u *user) onlyRun() workflowRun {
	u.t.Helper()
	runs := decode[[]workflowRun](u.t, u.call(0, "workflow", "runs", "--json").stdout)
	want(u.t, "the number of runs", len(runs), 1)
	return runs[0]
}

func TestWorkflowCommandsRejectByDefaultAndRetry(t *testing.T) {
	u := newUser(t)
	u.withRelay("mock", "mock")
	u.addMock().Serve(func(a *mock.Agent) {
		a.Open()
		prompt := a.Prompt().Text()
		if strings.HasPrefix(prompt, "Check") {
			a.Ask(1, `{"toolCallId":"1","title":"Run the tests"}`)
			if !strings.Contains(a.Chosen(1), "allow") {
				a.Exit(1)
				return
			}
		}
		a.Say("<" + prompt + ">")
		a.EndTurn("end_turn")
	})
	want(t, "no runs", u.call(0, "workflow", "runs", "--json").stdout, "[]\n")
	wantIn(t, "the list", u.call(0, "workflow", "list").stdout, "implement-review-fix", "task [builder] [reviewer]", "relay")
	wantIn(t, "the error", u.call(2, "workflow", "run", "relay").stderr, `"topic" is required`, "--set")
	wantIn(t, "the error", u.call(1, "workflow", "run", "rely").stderr, "no workflow is named", "relay")

	failed := u.call(1, "workflow", "run", "relay", "--set", "topic=a=b")
	run := u.onlyRun()
	wantIn(t, "the failure", failed.stderr, "rejected: Run the tests", "--allow", "checker failed", "workflow continue "+run.ID)
	want(t, "the result", u.call(0, "workflow", "retry", run.ID[:5], "checker", "--allow").stdout, "<Check this: <Write of a=b>>\n")
	want(t, "the writer's session", u.onlyRun().Members[0].Session, run.Members[0].Session)
	wantIn(t, "the run", u.call(0, "workflow", "show", run.ID).stdout, "relay: done", "<Write of a=b>")

	u.env = append(u.env, "BATTLELAB_SESSION="+run.Session)
	wantIn(t, "an agent's call", u.call(1, "workflow", "run", "relay", "--set", "topic=x").stderr, "needs the user's approval")
}

func TestAWorkbenchWatchesACommandsRunAndContinuesItAfterCtrlC(t *testing.T) {
	u := newUser(t)
	u.withRelay("mock", "mock")
	working := make(chan struct{}, 2)
	u.addMock().Serve(func(a *mock.Agent) {
		a.Open()
		a.Prompt()
		working <- struct{}{}
	})
	cmd := u.command("workflow", "run", "relay", "--set", "topic=pears")
	must(t, cmd.Start())
	mock.Eventually(t, "the member has its prompt", func() bool { return len(working) > 0 })
	w := u.open()
	w.WaitFor("Workflow relay")
	w.Press("enter")
	w.WaitFor("Message mock")
	w.send("/tree")
	wantNotIn(t, "the tree", w.WaitFor("● relay", "Draft"), "paused")
	w.Press("down", "enter")
	w.WaitFor("running in Draft", "in another window or command")

	must(t, cmd.Process.Signal(os.Interrupt))
	_ = cmd.Wait() // the exit status is checked
	want(t, "the exit status", cmd.ProcessState.ExitCode(), 1)
	w.WaitFor("It was cut short")
	w.Press("c")
	w.WaitFor("running in Draft", "cancel run")
	w.Press("ctrl+x", "down", "enter")
	w.WaitFor("cancelled in Draft")
}

func TestAWorkflowIsStartedInTheWorkbenchAndContinuedAfterAKill(t *testing.T) {
	u := newUser(t)
	u.withRelay("mock", "mock")
	checks := make(chan *mock.Agent, 2)
	u.addMock().Serve(func(a *mock.Agent) {
		a.Open()
		if a.Prompt().Text() == "Check this: A poem." {
			checks <- a
			return
		}
		a.Say("A poem.")
		a.EndTurn("end_turn")
	})
	w := u.openSized(80, 24, "--harness", "mock")
	w.WaitFor("idle")
	w.send("/workflow relay")
	w.WaitFor("Workflow relay", "topic")
	w.Type("pears")
	w.Press("ctrl+s")
	w.WaitFor("Start relay?", "2 sessions", "checker · mock")
	w.Press("enter")
	w.WaitFor("running in Check", "✓ writer")
	mock.Eventually(t, "the checker has its prompt", func() bool { return len(checks) == 1 })
	w.kill()

	w = u.open("--continue")
	w.WaitFor("enter send")
	w.send("/workflow")
	w.WaitFor("Run of relay", "paused in Check")
	w.send("Run of")
	w.WaitFor("It was cut short")
	w.Press("c")
	w.WaitFor("running in Check")
	mock.Eventually(t, "the checker has it again", func() bool { return len(checks) == 2 })
	<-checks
	agent := <-checks
	agent.Say("It scans.")
	agent.EndTurn("end_turn")
	w.WaitFor("✓ done", "It scans.")
	w.Press("up", "enter")
	w.WaitFor("Write of pears", "A poem.")
	w.quit()
}
