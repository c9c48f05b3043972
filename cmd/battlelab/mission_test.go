package main

import (
	"strings"
	"testing"
)

// listedMission is a row of mission list --json.
type listedMission struct {
	ID, Name, State string
	Paused          bool
}

func TestAMissionIsLiveInEveryWindowAndPausedByAKill(t *testing.T) {
	u := newUser(t).withScripted()
	want(t, "no missions", strings.TrimSpace(u.call(0, "mission", "list", "--json").stdout), "[]")
	wantIn(t, "the error", u.call(1, "mission", "show", "nope").stderr, "mission list")
	w, other := u.openSized(80, 24), u.openSized(80, 24)
	other.menu("4")
	other.WaitFor("Logbook  Missions  Settings", "No missions yet")

	w.menu("4")
	w.WaitFor("No missions yet")
	w.Press("n")
	w.Type("Say hello")
	w.Press("tab", "tab", "tab", "enter")
	w.WaitFor("Add an objective")
	w.Press("enter")
	w.send("It is polite")
	w.Press("tab", "enter")
	w.WaitFor("Loadout of the mission")
	w.Press("enter", "ctrl+s")
	w.WaitFor("to dispatch it")
	w.Press("d")
	other.WaitFor("running, needs you", "for you to tick")

	w.kill()
	other.WaitFor("running, paused")
	listed := decode[[]listedMission](t, u.call(0, "mission", "list", "--json").stdout)
	want(t, "the mission", listed[0], listedMission{listed[0].ID, "Say hello", "running", true})
	other.Press("r")
	other.WaitFor("running, needs you")
	other.Press("t", "enter")
	other.WaitFor("Review the work")
	other.Press("c", "down", "enter")
	other.WaitFor("You closed it as done")
	wantIn(t, "the mission", u.call(0, "mission", "show", "--json", listed[0].ID).stdout, `"state": "done"`, `"status": "met"`, "You ticked objective 1.")
	other.quit()
}
