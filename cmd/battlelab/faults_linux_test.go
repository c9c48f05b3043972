package main

import (
	"testing"

	"golang.org/x/sys/unix"
)

// limitFiles stands in for a disk that fills up: no write of the process goes past a file's first bytes.
func (w window) limitFiles(size uint64) {
	must(w.t, unix.Prlimit(w.Pid(), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: size, Max: unix.RLIM_INFINITY}, nil))
}

func TestAFullDiskIsShownAndMadeUpForUnasked(t *testing.T) {
	u := newUser(t)
	w, agent := u.openWorking()
	w.limitFiles(1)
	agent.Say(" Said with no room.")
	agent.EndTurn("end_turn")
	w.WaitFor("Said with no room.", "not being stored", "idle")
	w.menu("q")
	w.WaitFor("text that could not be stored")
	w.Press("enter")

	w.limitFiles(unix.RLIM_INFINITY)
	w.WaitGone("not being stored")
	w.Signal(unix.SIGKILL)
	w.WaitExit()
	w = u.open("--continue")
	w.WaitFor("On it. Said with no room.")
}
