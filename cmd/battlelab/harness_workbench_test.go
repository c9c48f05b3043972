//go:build harness

package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"battlelab/acp/acptest/model"
	"battlelab/acp/acptest/rig"
)

// The steps share one session, as starting a harness is what takes the time.
func TestHarnessInTheWorkbench(t *testing.T) {
	eachHarness(t, rig.Asking, func(t *testing.T, l lab) {
		w := l.open()
		l.startSession(w)
		l.sendTemplateAndAllow(w)
		l.cancelTurn(w)
		if facts[l.harness].steers {
			l.steer(w)
		}
		switch l.harness {
		case "claude":
			l.answerQuestion(w)
			l.allowSubagent(w)
		case "opencode":
			l.wantPortsLocked()
		}

		w.WaitGone("working")
		if running := l.processes(); len(running) < 2 {
			t.Errorf("the harness is not among the user's processes: %v", running)
		}
		w.quit()
		l.wantNoProcess()
	})
}

func (l lab) startSession(w window) {
	name := facts[l.harness].name
	w.Press("ctrl+n")
	w.WaitFor("New session", "~/project")
	w.ClickOn(name)
	w.WaitFor("Ready, version")
	w.Press("enter")
	w.WaitFor("Message "+name, "idle")
}

func (l lab) sendTemplateAndAllow(w window) {
	l.saveTemplate("Make a file", "Please create {{file}} for me", "file")
	l.model.On("create made.txt for me", model.Step{Calls: model.Shell("touch made.txt")}, model.Step{Text: "The file is there."})
	w.sendTemplate("Make a file", "made.txt", "Please create made.txt for me")
	w.WaitFor("Run this command?", "$ touch made.txt")
	want(l.t, "the file exists before the answer", l.hasFile("made.txt"), false)
	w.answer()
	w.WaitFor("The file is there.", "idle")
	want(l.t, "the file exists", l.hasFile("made.txt"), true)
}

func (l lab) cancelTurn(w window) {
	hold := model.NewHold("three")
	l.model.On("Count slowly", model.Step{Text: "One, two, ", Hold: hold})
	w.send("Count slowly")
	hold.WaitReached(l.t)
	w.WaitFor("working")
	w.Press("esc")
	w.WaitFor("Cancelled", "idle")
	hold.WaitHungUp(l.t)

	l.model.On("Still there?", model.Step{Text: "Ready for more."})
	w.send("Still there?")
	w.WaitFor("Ready for more.", "idle")
}

func (l lab) steer(w window) {
	hold := model.NewHold("as planned.")
	l.model.On("Head north", model.Step{Text: "Going north ", Hold: hold})
	l.model.On("Turn south", model.Step{Text: "Going south instead."})
	w.send("Head north")
	w.WaitFor("Going north")
	w.enqueue("Turn south")
	w.menu("u")
	w.WaitFor("send now")
	w.Press("enter")
	// The turn cannot end while the model is held, so the message has joined it.
	w.WaitFor("› Turn south")
	hold.Release()
	w.WaitFor("Going south instead.", "idle")
	want(l.t, "the times that the model got the message", l.model.WaitFor(l.t, "Turn south").Count("Turn south"), 1)
}

func (l lab) answerQuestion(w window) {
	l.model.On("Paint it", model.Step{Calls: model.Question("Which colour?", "Red", "Blue")}, model.Step{Text: "It is painted."})
	w.send("Paint it")
	w.WaitFor("The agent asks", "Which colour?", "Red")
	w.Press("ctrl+r", "down", "ctrl+s")
	w.WaitFor("It is painted.", "idle")
	results := l.model.WaitFor(l.t, "Paint it").ToolResults()
	wantIn(l.t, "the answer that the model got", results[len(results)-1], "Blue")
}

func (l lab) allowSubagent(w window) {
	l.model.On("Delegate it", model.Step{Calls: model.Subagent("Errand", "Run the errand")}, model.Step{Text: "The errand is done."})
	l.model.On("Run the errand", model.Step{Calls: model.Shell("touch errand.txt")}, model.Step{Text: "Back again."})
	w.send("Delegate it")
	w.answer("(from Errand)", "$ touch errand.txt")
	w.WaitFor("The errand is done.", "idle")
	want(l.t, "the subagent's file exists", l.hasFile("errand.txt"), true)
}

func (l lab) wantPortsLocked() {
	ports := l.listeningPorts()
	if len(ports) == 0 {
		l.t.Error("the harness listens on no port, so there may be nothing left to lock")
	}
	for _, port := range ports {
		response, err := http.Get(fmt.Sprintf("http://127.0.0.1:%d/session", port))
		must(l.t, err)
		response.Body.Close()
		want(l.t, "the answer to a request with no password", response.StatusCode, http.StatusUnauthorized)
	}
}

// listeningPorts looks only at the user's processes: other tests' harnesses listen too, and may have the usual port.
func (u *user) listeningPorts() (ports []uint64) {
	held := map[string]bool{}
	for dir := range u.processes() {
		descriptors, _ := filepath.Glob(dir + "/fd/*")
		for _, descriptor := range descriptors {
			target, _ := os.Readlink(descriptor) // it may have been closed
			held[target] = true
		}
	}
	table, err := os.ReadFile("/proc/net/tcp")
	must(u.t, err)
	const address, state, inode, listening = 1, 3, 9, "0A"
	for line := range strings.Lines(string(table)) {
		if row := strings.Fields(line); row[state] == listening && held["socket:["+row[inode]+"]"] {
			_, hex, _ := strings.Cut(row[address], ":")
			port, err := strconv.ParseUint(hex, 16, 16)
			must(u.t, err)
			ports = append(ports, port)
		}
	}
	return ports
}
