package main

import (
	"testing"

	"battlelab/acp/acptest/mock"
	"battlelab/acp/acptest/terminal"
)

// A window is the workbench in a terminal. Its methods are the steps that tests share.
type window struct {
	*terminal.Terminal
	t *testing.T
}

func (u *user) open(args ...string) window {
	u.t.Helper()
	return u.openSized(160, 45, args...)
}

func (u *user) openSized(cols, rows int, args ...string) window {
	u.t.Helper()
	w := window{terminal.Start(u.t, u.command(args...), cols, rows), u.t}
	w.WaitFor("BattleLab")
	return w
}

// openMock opens the workbench on a new session of a mock agent.
func (u *user) openMock() (window, *mock.Agent) {
	u.t.Helper()
	program := u.addMock()
	w := u.open("--harness", "mock")
	agent := program.Accept()
	agent.Open()
	w.WaitFor("idle")
	return w, agent
}

// openWorking is openMock with a turn under way.
func (u *user) openWorking() (window, *mock.Agent) {
	u.t.Helper()
	w, agent := u.openMock()
	w.send("Get to work")
	agent.Prompt()
	agent.Say("On it.")
	w.WaitFor("On it.")
	return w, agent
}

func (w window) send(message string) {
	w.t.Helper()
	w.Type(message)
	w.Press("enter")
}

// enqueue sends a message during a turn.
func (w window) enqueue(message string) {
	w.t.Helper()
	w.send(message)
	w.WaitFor("queued " + message)
}

func (w window) menu(letter string) {
	w.t.Helper()
	w.Press(`ctrl+\`, letter)
}

// answer waits for a card that shows texts, and gives the answer that it starts on.
func (w window) answer(texts ...string) {
	w.t.Helper()
	w.WaitFor(append(texts, "to answer")...)
	w.Press("ctrl+r", "enter")
}

// sendTemplate finds a template, types a value into its first field, and sends it once the preview shows.
func (w window) sendTemplate(name, value, preview string) {
	w.t.Helper()
	w.Press("ctrl+t")
	w.fillTemplate(name, value, preview)
}

func (w window) fillTemplate(name, value, preview string) {
	w.t.Helper()
	w.WaitFor("Templates", name)
	w.send(name)
	w.WaitFor("What will be sent")
	w.Press("ctrl+e", "ctrl+u")
	w.Type(value)
	w.WaitFor(preview)
	w.Press("enter")
}

// quit is for a workbench with no work running and nothing unsent.
func (w window) quit() {
	w.t.Helper()
	w.menu("q")
	w.wantCleanExit()
}

func (w window) wantCleanExit() {
	w.t.Helper()
	if state := w.WaitExit(); !state.Success() {
		w.t.Errorf("battlelab ended with %v:\n%s", state, w.Screen())
	}
	if modes := w.Modes(); len(modes) > 0 {
		w.t.Errorf("the terminal was left in the modes %q", modes)
	}
	want(w.t, "echo and line editing are restored", w.TermiosRestored(), true)
}
