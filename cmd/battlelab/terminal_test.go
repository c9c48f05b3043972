package main

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"battlelab/acp/acptest/mock"
)

// script writes a program that has the system's own tools on its PATH.
func (u *user) script(name, body string) string {
	path := filepath.Join(u.folder("bin"), name)
	must(u.t, os.WriteFile(path, []byte("#!/bin/sh\nPATH=$PATH:/usr/bin:/bin\n"+body+"\n"), 0o700))
	return path
}

// addProgram adds the harness "own", which has only a terminal route.
func (u *user) addProgram(body string) *user {
	u.configure("[harness.own]", fmt.Sprintf("terminal = [%q]", u.script("own", body)))
	return u
}

// openProgram opens the workbench on a script, once that has printed "ready".
func (u *user) openProgram(body string) window {
	u.t.Helper()
	w := u.addProgram(body).open("--harness", "own", "--terminal")
	w.WaitFor("ready")
	return w
}

const (
	// showBytes prints what it is sent, with control characters spelled out.
	showBytes = `stty raw -echo; printf 'ready\r\n'; exec cat -uvt`
	plainSh   = `PS1='ready> ' exec sh`
)

func (w window) waitCopied(copied string) {
	w.t.Helper()
	w.WaitUntil("a copy of "+copied, func(string) bool {
		return strings.Contains(w.Raw(), "]52;c;"+base64.StdEncoding.EncodeToString([]byte(copied))+"\a")
	})
}

func TestEveryKeyButThePrefixGoesToTheProgram(t *testing.T) {
	w := newUser(t).openProgram(showBytes)
	w.Press("ctrl+c", "tab", "ctrl+p", "ctrl+t", "ctrl+z", "ctrl+n", "shift+tab", "f1", "up", "enter", "esc")
	w.WaitFor("^C^I^P^T^Z^N^[[Z^[OP^[[A^M^[", `ctrl+\ j composer`, `ctrl+\ menu`)
	w.Press(`ctrl+\`, `ctrl+\`, "ctrl+q", "ctrl+q", "x")
	w.WaitFor(`^M^[^\^Qx`)
}

func TestThePrefixIsKnownInEveryEncoding(t *testing.T) {
	w := newUser(t).openProgram(showBytes)
	for _, prefix := range []string{"\x1c", "\x1b[92;5u", "\x1b[27;5;92~"} {
		w.Type(prefix)
		w.WaitFor("Menu")
		w.Press("esc")
		w.WaitGone("Menu")
	}
}

func TestShiftEnterIsEncodedAsTheProgramAsked(t *testing.T) {
	for name, c := range map[string]struct{ asks, gets string }{
		"extended keys": {`printf '\033[>1u'; `, "<^[[13;2u>"},
		"nothing":       {"", "<^M>"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newUser(t).openProgram(c.asks + showBytes)
			w.Type("<\x1b[13;2u>")
			w.WaitFor(c.gets)
		})
	}
}

func TestPasteMouseAndFocusReachAProgramThatAsked(t *testing.T) {
	w := newUser(t).openProgram(`printf '\033[?2004h\033[?1000h\033[?1006h\033[?1004h'; ` + showBytes)
	w.Paste("one")
	w.WaitFor("^[[200~one^[[201~")
	w.ClickOn("ready")
	w.WaitFor("^[[<0;1;1M^[[<0;1;1m")
	w.Type("\x1b[O\x1b[I")
	w.WaitFor("1m^[[O^[[I")
}

func TestTheProgramHasThePanesSize(t *testing.T) {
	w := newUser(t).openProgram(`trap 'stty size' WINCH; stty size; echo ready; while :; do sleep 0.05; done`)
	w.WaitFor("38 92")
	w.Resize(80, 24)
	w.WaitFor("17 57")
	w.menu("z")
	w.WaitFor("17 78")
}

func TestScrollbackByWheelSearchAndCopy(t *testing.T) {
	w := newUser(t).openProgram(`seq -f 'row %g.' 300; echo ready; exec cat`)
	w.Scroll(60, 10, -5)
	w.WaitFor("15 lines back", "row 252.")
	w.menu("b")
	w.WaitFor("Scrollback")
	w.send("/ROW 42.")
	w.WaitFor("line 42 of 301")
	w.Press("v", "down", "y")
	w.waitCopied("row 42.\nrow 43.")
	w.Press("q")
	w.Type("back again")
	w.WaitFor("row 300.", "back again")
}

func TestADragCopiesFromThePane(t *testing.T) {
	w := newUser(t).openProgram(`echo 'pick these words'; echo ready; exec cat`)
	const left, top = 34, 3
	w.Drag(left+5, top, left+2, top+1)
	w.waitCopied("these words\nrea")
	w.WaitFor("Copied", `ctrl+\ menu`)
}

func TestKeysAnswerUnderAFlood(t *testing.T) {
	w := newUser(t).openProgram(`yes ready; :`)
	w.menu("j")
	w.Type("still here")
	w.WaitFor("› still here")
}

func TestTheComposerSendsToAProgramWhoseStateIsUnknown(t *testing.T) {
	w := newUser(t).openProgram(plainSh)
	w.WaitFor("? unknown")
	w.menu("j")
	w.send("echo $((6*7))")
	w.WaitFor("42")
}

func TestSendNowAsksBeforeItDiscardsHalfTypedText(t *testing.T) {
	w := newUser(t).openProgram(plainSh)
	w.Type("echo half")
	w.WaitFor("ready> echo half")
	w.menu("j")
	w.send("echo $((6*7))th")
	w.WaitFor("queued echo")
	w.menu("u")
	w.Press("enter")
	w.WaitFor("Discard what is typed")
	w.Press("down", "enter")
	wantNotIn(t, "the screen", w.WaitFor("42th"), "halfecho")
}

func TestTheLastScreenOutlivesAFailure(t *testing.T) {
	w := newUser(t).openProgram(`echo ready; read line; echo "no such $line"; exit 3`)
	w.send("thing")
	w.WaitFor("no such thing", "failed", "try again")
	w.Type("a draft")
	w.WaitFor("› a draft")
}

func TestTheMenuFitsASmallScreen(t *testing.T) {
	for _, args := range [][]string{{"--harness", "own", "--terminal"}, {"--harness", "codex"}} {
		t.Run(args[1], func(t *testing.T) {
			w := newUser(t).addProgram(plainSh).openSized(80, 24, args...)
			w.WaitUntil("a start", func(screen string) bool {
				return strings.Contains(screen, "ready>") || strings.Contains(screen, "not installed")
			})
			w.Press(`ctrl+\`)
			_, menu, _ := strings.Cut(w.WaitFor("Menu", "q  Quit", "S  Switch route"), "Menu")
			wantNotIn(t, "the menu", menu, "…")
		})
	}
}

func TestACommandsOutputIsAttachedMasked(t *testing.T) {
	u := newUser(t)
	const secret = "hunter2-hunter2-hunter2"
	u.pipe(secret, 0, "var", "set", "token", "--secret")
	u.script("leak", "read name; echo $name has "+secret+"; exit 2")
	w, agent := u.openMock()
	w.send("!leak")
	w.WaitFor("$ leak", "running", `ctrl+\ k stop it`)
	w.send("Ada")
	w.WaitFor("Ada has", "attach the output")
	w.Press("a")
	w.send("Why?")
	w.WaitFor("Send the mask?")
	w.Press("down", "enter")
	if got := agent.Prompt().Text(); !strings.Contains(got, "$ leak\nAda\nAda has [secret") || !strings.HasSuffix(got, "```\nWhy?") {
		t.Errorf("the agent got %q", got)
	}
	wantNotIn(t, "the terminal's output", w.Raw(), secret)
}

func TestACommandCanBeStopped(t *testing.T) {
	u := newUser(t)
	u.script("deaf", "trap '' INT; echo waiting; exec cat")
	w, _ := u.openMock()
	w.send("!deaf")
	w.WaitFor("waiting")
	w.menu("k")
	w.WaitFor("esc close")
	w.Press("esc")
	w.WaitGone("$ deaf")
}

// withInstaller has an npm that installs the scripted agent as Qwen Code.
func (u *user) withInstaller() *user {
	agent := u.script("agent", "exec "+binary+" demo agent --pace 0")
	u.script("npm", fmt.Sprintf(`printf 'Proceed? '; read yes; cp %s %s/qwen`, agent, u.folder("bin")))
	return u
}

func (w window) confirmInstall() {
	w.t.Helper()
	w.WaitFor("install?", "npm install -g", "Run it")
	w.Press("down", "enter")
	w.WaitFor("Proceed?")
	w.send("y")
}

func TestInstallingFromAFailedTabKeepsTheDraftAndTheQueue(t *testing.T) {
	w := newUser(t).withInstaller().open("--harness", "qwen")
	w.WaitFor("not installed")
	w.send("hello there")
	w.WaitFor("paused hello there")
	w.Type("my draft")
	w.menu("I")
	w.confirmInstall()
	w.WaitGone("paused hello there")
	w.WaitFor("› hello there", "› my draft", "idle")
}

func TestInstallingFromTheNewSessionDialogStartsTheSession(t *testing.T) {
	w := newUser(t).withInstaller().open("--harness", "qwen")
	w.WaitFor("not installed")
	w.Press("ctrl+n")
	w.WaitFor("ctrl+r install")
	w.Press("ctrl+r")
	w.confirmInstall()
	w.WaitFor("idle", "Type a message below")
}

func TestAHarnessWithoutItsAdapterOffersTheTerminalRoute(t *testing.T) {
	u := newUser(t)
	u.script("claude", "echo its own interface is up; exec cat")
	w := u.open()
	w.Press("ctrl+n")
	w.WaitFor("terminal only")
	w.Press("home", "pgup")
	w.WaitFor("Or press shift+tab")
	w.Press("shift+tab", "enter")
	w.WaitFor("its own interface is up")
}

func TestSigningInAfterAFailedTurnSendsTheMessageAgain(t *testing.T) {
	u := newUser(t)
	program := mock.New(t)
	u.addHarness("qwen", program.Command()...)
	u.script("qwen", "printf 'Code? '; read code")
	w := u.open("--harness", "qwen")
	first := program.Accept()
	first.Open()
	w.send("hello there")
	first.Refuse(first.Prompt(), `{"code":-32000,"message":"Authentication required"}`)
	w.WaitFor("needs you to sign in", "paused hello there")
	w.menu("I")
	w.WaitFor("sign in?", "sends its 1 queued")
	w.Press("down", "enter")
	w.WaitFor("Code?")
	w.send("1234")
	second := program.Accept()
	second.Open()
	want(t, "the message", second.Prompt().Text(), "hello there")
}

func TestABlockedProgramCallsTheUserAndHoldsMessagesBack(t *testing.T) {
	u := newUser(t)
	u.configure(`notify = "desktop"`)
	u.script("claude", `echo ready; read line; printf '\033]7501;state=blocked:kind=permission\033\\'; exec cat`)
	w := u.open("--harness", "claude", "--terminal")
	w.WaitFor("ready")
	w.Type("\x1b[O")
	w.Press("enter")
	w.WaitFor("1 needs you")
	w.WaitUntil("an alert", func(string) bool { return strings.Contains(w.Raw(), "]9;battlelab: New session needs you") })
	w.menu("j")
	w.send("later")
	w.WaitFor("queued later · a dialog is open in the pane")
}

func TestAnEscapeAndAQuickKeyStayTwoKeysForAnEditor(t *testing.T) {
	w := newUser(t).openProgram(`printf '\033[>4;2m'; ` + showBytes)
	w.Type("\x1b:\x1bA")
	w.WaitFor("^[:^[A")
}

func TestATemplateGoesToTheProgramFromThePane(t *testing.T) {
	u := newUser(t)
	u.saveTemplate("Multiply", "echo $((6*{{factor}}))nd", "factor")
	w := u.openProgram(plainSh)
	w.menu("t")
	w.WaitFor("Templates", "Multiply")
	w.send("Multiply")
	w.WaitFor("What will be sent")
	w.Type("7")
	w.WaitFor("6*7")
	w.Press("enter")
	w.WaitFor("42nd")
}

func TestAHarnessWithOneRouteSaysWhyItCannotSwitch(t *testing.T) {
	w := newUser(t).openProgram(plainSh)
	w.menu("S")
	w.WaitFor("own has only one route", `ctrl+\ j composer`)
}
