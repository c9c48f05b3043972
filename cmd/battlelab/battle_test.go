package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"battlelab/acp/acptest/mock"
)

// fought is the output of battle --json. Its names are spelled out again because scripts depend on them.
type fought struct {
	ID, Name, Winner string
	Contenders       []struct {
		Name, State, Answer, Problem string
		Diff                         struct{ Files []string }
		Check                        struct{ Passed bool }
	}
}

// withRivals adds two loadouts of an agent that asks before it writes its own name to a file.
func (u *user) withRivals() *user {
	u.withShop()
	u.addMock().Serve(func(a *mock.Agent) {
		a.Open()
		heard := a.Prompt().Text()
		if a.Ask(0, removeBuild); a.Chosen(0) == "allow" {
			u.write(filepath.Join(a.Dir, "name.txt"), a.Getenv("NAME")+"\n")
		}
		a.Say("I heard " + heard)
		a.EndTurn("end_turn")
	})
	u.configure("[loadout.red]", "harness = 'mock'", "env = {NAME = 'red'}", "[loadout.blue]", "harness = 'mock'", "env = {NAME = 'blue'}")
	return u
}

const blueWins = `read name <name.txt; [ "$name" = blue ]`

func TestBattleCommand(t *testing.T) {
	u := newUser(t).withRivals()
	wantIn(t, "the error", u.call(2, "battle", "go", "--loadout", "red").stderr, "two or more")
	wantIn(t, "the error", u.call(1, "battle", "go", "--loadout", "red", "--loadout", "nobody").stderr, "nobody")
	want(t, "the battles", u.call(0, "battle", "list", "--json").stdout, "[]\n")

	u.write(filepath.Join(u.project, "notes.txt"), "mine")
	refused := u.call(0, "battle", "go", "--loadout", "red", "--loadout", "blue")
	wantIn(t, "the table", refused.stdout, "no changes  no changes", "unknown", "blue:\nI heard go")
	wantIn(t, "the warnings", refused.stderr, "rejected", "--allow", "without 1 uncommitted file")

	u.saveTemplate("Task", "Do {{what}}", "what")
	b := decode[fought](t, u.call(0, "battle", "--template", "Task", "--set", "what=this", "--loadout", "red", "--loadout", "blue", "--allow", "--check", blueWins, "--json").stdout)
	want(t, "the answer", b.Contenders[0].Answer, "I heard Do this")
	want(t, "the checks", [2]bool{b.Contenders[0].Check.Passed, b.Contenders[1].Check.Passed}, [2]bool{false, true})
	want(t, "merged before a keep", u.hasFile("name.txt"), false)

	u.call(1, "battle", "keep", b.ID, "green")
	wantIn(t, "the merge", u.call(0, "battle", "keep", b.ID[:6], "blue").stdout, "into main: 1 file")
	want(t, "merged", u.hasFile("name.txt"), true)
	wantIn(t, "the scores", u.call(0, "battle", "scores").stdout, "blue     1     1\nred      0     1")
	wantIn(t, "the list", u.call(0, "battle", "list").stdout, "blue won", "undecided")
	wantIn(t, "the refusal", u.call(1, "battle", "clear", b.ID).stderr, "red: 1 file", "--yes")
	u.call(0, "battle", "clear", b.ID, "--yes")
	wantIn(t, "the table", u.call(0, "battle", "show", b.ID).stdout, "★ winner", "1 file +1 −0")
	want(t, "the worktrees left", len(decode[[]struct{ ID string }](t, u.call(0, "worktree", "list", "--json").stdout)), 2)
}

func TestABattleFromATemplateNeedsYouAndOutlivesAKill(t *testing.T) {
	u := newUser(t).withRivals()
	u.write(filepath.Join(u.project, "notes.txt"), "mine")
	u.saveTemplate("Task", "Do {{what}}", "what")
	w := u.openSized(80, 24, "--harness", "mock")
	w.WaitFor("idle")
	w.send("/battle")
	w.WaitFor("New battle")
	w.sendTemplate("Task", "this", "Do this")
	w.WaitFor("from a template")
	w.Press("tab", "space", "down", "space", "enter")
	w.WaitFor("without 1")
	w.Press("down", "enter")
	w.WaitFor("blue needs you: press a")
	w.Press("a")
	w.answer()
	w.WaitFor("I heard Do this")
	w.send("/battles")
	w.WaitFor("running")
	w.Press("enter")
	w.WaitFor("✓ done", "name.txt", "red needs you")
	w.kill()
	wantIn(t, "the battle", u.call(0, "battle", "show", decode[[]fought](t, u.call(0, "battle", "list", "--json").stdout)[0].ID).stdout,
		"✓ done", "■ interrupted", "I heard Do this")
}

func TestQuittingWarnsOfABattlesCheck(t *testing.T) {
	u := newUser(t).withScripted()
	u.withShop()
	u.configure("[loadout.second]", "harness = 'scripted'")
	w := u.openSized(80, 24, "--harness", "scripted")
	w.WaitFor("idle")
	w.send("/battle go")
	w.WaitFor("New battle")
	w.Press("tab", "space", "down", "space", "tab")
	w.send("exec /bin/sleep 600")
	w.WaitFor("checking")
	w.menu("q")
	w.WaitFor("Quit?", "is checking")
}

func TestDemoShowsABattle(t *testing.T) {
	u := newUser(t)
	git, err := exec.LookPath("git")
	must(t, err)
	must(t, os.Symlink(git, filepath.Join(u.folder("bin"), "git")))
	w := u.openSized(80, 24, "demo")
	w.WaitFor("Default mode")
	w.send("/battle fix it")
	w.WaitFor("[x] careful", "[x] quick", "[x] steady", "sh test.sh")
	w.Press("enter")
	w.WaitFor("✓ passed            │ ✗ exit status 1     │ ✓ passed", "2 files +2 −1", "$0.01", "keep winner")
	w.Press("d")
	w.WaitFor("sum += line.Net()")
	w.Press("esc")
	w.WaitFor("keep winner")
	w.Press("w")
	w.WaitFor("into main: 2 files", "quick: 1 file")
	merged, err := filepath.Glob(filepath.Join(u.folder("tmp"), "battlelab-demo-*", "shop", "cart", "total_test.go"))
	must(t, err)
	tests, err := os.ReadFile(merged[0])
	must(t, err)
	wantIn(t, "the sample project", string(tests), "two small lines")
	w.Press("down", "enter")
	w.WaitFor("★ winner", "right next · enter session · esc close")
	w.Press("esc")
	w.WaitGone("★ winner")
	w.WaitFor("careful ·", "quick ·")
	w.send("/battles")
	w.WaitFor("1 of 1", "careful won")
	w.Press("esc")
	w.WaitGone("careful won")
	w.quit()
	left, err := os.ReadDir(u.folder("tmp"))
	must(t, err)
	want(t, "the files left behind", len(left), 0)
}

func TestDemoWithoutGitSaysWhatABattleLacks(t *testing.T) {
	w := newUser(t).openSized(80, 24, "demo")
	w.WaitFor("Default mode")
	w.send("/battle fix it")
	w.WaitFor("[x] careful")
	w.Press("enter")
	w.WaitFor("git is not installed")
}

func TestCtrlCCancelsABattleAndItsCheck(t *testing.T) {
	u := newUser(t).withRivals()
	began := filepath.Join(u.folder("tmp"), "began")
	j := u.startJob("battle", "go", "--loadout", "red", "--loadout", "blue", "--allow", "--json", "--check", "echo >>"+began+"; exec /bin/sleep 600")
	mock.Eventually(t, "both checks run", func() bool {
		lines, _ := os.ReadFile(began)
		return len(lines) == 2
	})
	must(t, j.cmd.Process.Signal(os.Interrupt))
	b := decode[fought](t, j.finish(1).stdout)
	want(t, "the battle", b.Name+": "+b.Contenders[0].State+" "+b.Contenders[1].State, "red, blue: cancelled cancelled")
	want(t, "the worktrees left", len(decode[[]struct{ ID string }](t, u.call(0, "worktree", "list", "--json").stdout)), 2)
}

func TestAnAgentNeitherStartsNorDecidesABattleByItself(t *testing.T) {
	u := newUser(t).withScripted()
	u.withShop()
	b := decode[fought](t, u.call(0, "battle", "go", "--loadout", "scripted", "--loadout", "scripted", "--check", "echo >made", "--json").stdout)
	tree := decode[[]struct{ ID string }](t, u.call(0, "worktree", "list", "--json").stdout)[0].ID
	w, agent := u.openWorking()
	inside := u.as(agent)
	wantIn(t, "keep", inside.call(1, "battle", "keep", b.ID, "1").stderr, "only the user")
	wantIn(t, "clear", inside.call(1, "battle", "clear", b.ID, "--yes").stderr, "only the user")
	wantIn(t, "merge", inside.call(1, "worktree", "merge", tree).stderr, "for the user to do")
	wantIn(t, "rm", inside.call(1, "worktree", "rm", "--force", tree).stderr, "(made)", "only the user")

	refused := inside.startJob("battle", "go", "--loadout", "scripted", "--loadout", "scripted", "--check", "make all-clear")
	w.review("start a session?", "Then runs", "make all-clear")
	w.Press("enter")
	wantIn(t, "what the agent is told", refused.finish(1).stderr, "refused")
	want(t, "the worktrees", len(decode[[]struct{ ID string }](t, u.call(0, "worktree", "list", "--json").stdout)), 2)
	want(t, "merged", u.hasFile("made"), false)
}
