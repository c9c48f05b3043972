package main

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"battlelab/acp/acptest/terminal"
)

func (u *user) registryFile() string { return filepath.Join(u.paths.State, "registry.db") }

func TestAHomeThatTakesNoFilesIsNamed(t *testing.T) {
	u := newUser(t).withScripted()
	obstacle := filepath.Dir(u.paths.State)
	u.write(obstacle, "a file in the folder's place")
	wantIn(t, "the error", u.call(1, "run", "--harness", "scripted", "Hello").stderr, obstacle)

	w := u.open("--harness", "scripted")
	w.WaitFor("not a directory", "try again")
	w.Type("my draft")
	w.WaitFor("my draft")
	must(t, os.Remove(obstacle))
	w.menu("s")
	w.WaitFor("idle", "my draft")
}

func TestADamagedRegistryIsNamedAndLeftAsItIs(t *testing.T) {
	u := newUser(t).withScripted()
	damaged := strings.Repeat("not a database ", 1000)
	u.write(u.registryFile(), damaged)
	wantIn(t, "the error", u.call(1, "session", "list").stderr, u.registryFile(), "damaged")
	want(t, "the times that a run says it", strings.Count(u.call(1, "run", "--harness", "scripted", "hi").stderr, "damaged"), 1)
	w := u.open()
	w.WaitFor("damaged")
	w.quit()
	after, err := os.ReadFile(u.registryFile())
	must(t, err)
	want(t, "the file", string(after), damaged)
}

func (u *user) openRegistry() *sql.DB {
	db, err := sql.Open("sqlite", "file:"+u.registryFile()+"?_txlock=immediate&_pragma=busy_timeout(10000)")
	must(u.t, err)
	u.t.Cleanup(func() { db.Close() })
	return db
}

func TestALockedRegistryStopsNoKeysAndIsMadeUpFor(t *testing.T) {
	u := newUser(t)
	w, agent := u.openWorking()
	lock, err := u.openRegistry().Begin()
	must(t, err)
	agent.Say(" Said while locked.")
	agent.EndTurn("end_turn")
	w.Type("my draft")
	w.WaitFor("Said while locked.", "my draft")
	wantIn(t, "the list", u.call(0, "session", "list").stdout, "Get to work")
	w.WaitFor("not being stored", "SQLITE_BUSY")
	must(t, lock.Rollback())
	w.WaitGone("not being stored")
	w.quit()
	u.open("--continue").WaitFor("On it. Said while locked.", "my draft")
}

// What was stored before the clock was set back lies in the future.
func TestAClockThatWentBackHidesNothing(t *testing.T) {
	u := newUser(t).withScripted()
	u.run(0, "--harness", "scripted", "Before the jump")
	const year = 365 * 24 * time.Hour
	_, err := u.openRegistry().Exec("UPDATE sessions SET created = created + ?1, active = active + ?1, stamp = stamp + ?2", year.Milliseconds(), year.Microseconds())
	must(t, err)
	w := u.open()
	w.WaitFor("Before the jump", "now")
	u.run(0, "--harness", "scripted", "After the jump")
	w.WaitFor("Before the jump", "After the jump")
}

func TestADeletedProjectKeepsItsSessions(t *testing.T) {
	u := newUser(t)
	w, agent := u.openWorking()
	must(t, os.Remove(u.project))
	agent.Say(" Still going.")
	agent.EndTurn("end_turn")
	w.WaitFor("Still going.", "idle")
	w.menu("x")
	w.WaitFor("detached")
	w.send("And again")
	w.WaitFor("/project", "paused And again")
	w.quit()

	u.project = u.paths.Home
	w = u.open()
	w.WaitFor("Get to work")
	w.Press("enter")
	w.WaitFor("Still going.", "And again")
}

func TestATinyTerminalSaysSoAndLosesNothing(t *testing.T) {
	w, agent := newUser(t).openWorking()
	w.Type("my draft")
	w.WaitFor("my draft")
	w.Resize(20, 5)
	w.WaitFor("30x8")
	agent.Say(" Said meanwhile.")
	agent.Sync()
	w.Resize(80, 24)
	w.WaitFor("Said meanwhile.", "my draft")
}

func TestTheWorkbenchWithNoTerminalSaysWhatToUse(t *testing.T) {
	wantIn(t, "the error", newUser(t).call(1).stderr, "needs a terminal", "battlelab run")
}

func TestCtrlZGivesTheShellBackAndLosesNothing(t *testing.T) {
	u := newUser(t)
	program := u.addMock()
	shell := u.command()
	shell.Path, shell.Args, shell.Env = "/bin/sh", []string{"sh", "-i"}, append(shell.Env, "PS1=shell> ", "B="+binary)
	w := window{terminal.Start(t, shell, 120, 36), t}
	w.WaitFor("shell>")
	w.send(`"$B" --harness mock`)
	agent := program.Accept()
	agent.Open()
	w.WaitFor("idle")
	w.send("Get to work")
	agent.Prompt()
	w.Type("my draft")
	w.Press("ctrl+z")
	w.WaitFor("Stopped")
	want(t, "the modes left on", strings.Join(w.Modes(), " "), "")
	agent.Say("Said meanwhile.")
	w.send("fg")
	w.WaitFor("Said meanwhile.", "my draft")
	agent.EndTurn("end_turn")
	w.WaitFor("idle")
	w.menu("q")
	w.WaitGone("BattleLab")
}
