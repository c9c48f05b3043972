package main

import (
	"syscall"
	"testing"

	"battlelab/acp/acptest/mock"
)

// entrench makes an agent as hard to end as a real one can be, and returns the check that it has ended.
func entrench(t *testing.T, agent *mock.Agent) (wantGone func()) {
	const stubborn = "trap '' TERM HUP; exec sleep 300"
	pids := map[string]int{"the harness": agent.PID, "its child": agent.Spawn(stubborn), "its daemon": agent.Detach(stubborn)}
	agent.Linger()
	check := func(alive bool) {
		t.Helper()
		for name, pid := range pids {
			want(t, name+" is alive", mock.Alive(pid), alive)
		}
	}
	check(true)
	return func() { t.Helper(); check(false) }
}

func TestLeavingEndsEveryProcess(t *testing.T) {
	for name, leave := range map[string]func(window){
		"quit": func(w window) {
			w.menu("q")
			w.WaitFor("Quitting ends or drops")
			w.Press("down", "enter")
			w.wantCleanExit()
		},
		"SIGTERM": func(w window) {
			w.Signal(syscall.SIGTERM)
			w.wantCleanExit()
		},
		"closed terminal": func(w window) {
			w.Hangup()
			w.WaitExit()
		},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			w, agent := u.openWorking()
			wantGone := entrench(t, agent)
			leave(w)
			wantGone()

			w = u.open()
			w.WaitFor("Get to work", "detached")
			w.Press("enter")
			w.WaitFor("On it.")
		})
	}
}

func TestQuitStartsOnStay(t *testing.T) {
	w, agent := newUser(t).openWorking()
	w.menu("q")
	w.WaitFor("Quit?")
	w.Press("enter")
	w.enqueue("still here")
	agent.Sync()
}

func TestInterruptedRunEndsEveryProcess(t *testing.T) {
	u := newUser(t)
	program := u.addMock()
	cmd := u.command("run", "--harness", "mock", "Get to work")
	must(t, cmd.Start())
	agent := program.Accept()
	agent.Open()
	agent.Prompt()
	wantGone := entrench(t, agent)
	must(t, cmd.Process.Signal(syscall.SIGINT))
	want(t, "the outcome", cmd.Wait().Error(), "exit status 1")
	wantGone()
}
