package main

import (
	"strings"
	"syscall"
	"testing"

	"battlelab/acp/acptest/mock"
	"battlelab/store/registry"
)

func (w window) kill() {
	w.t.Helper()
	w.Signal(syscall.SIGKILL)
	w.WaitExit()
}

// waitStored waits until the registry has a draft and a queue for its only session.
func (u *user) waitStored(draft string, queued int) {
	u.t.Helper()
	reg := registry.Open(u.paths.State)
	defer reg.Close()
	mock.Eventually(u.t, "the draft is stored", func() bool {
		all, _ := reg.Sessions()
		if len(all) != 1 {
			return false
		}
		stored, queue, _ := reg.Unsent(all[0].ID)
		return stored.Text == draft && len(queue) == queued
	})
}

func TestAfterAKillTheDeskIsBackAndOneKeyResumesIt(t *testing.T) {
	u := newUser(t)
	program := u.addMock()
	w := u.open("--harness", "mock")
	agent := program.Accept()
	agent.Open()
	w.send("first")
	agent.Prompt()
	server := agent.Detach("exec /bin/sleep 600")
	agent.Say("Half an answer")
	w.WaitFor("Half an answer")
	w.enqueue("second")
	w.Type("a draft")
	u.waitStored("a draft", 1)
	w.kill()
	if !mock.Alive(server) {
		t.Fatal("the kill left nothing behind to end")
	}

	w = u.open()
	w.WaitFor("Half an answer", "Cut off", "paused second", "› a draft", "resumes the 1 left live")
	mock.Eventually(t, "what was left behind has ended", func() bool { return !mock.Alive(server) })
	w.menu("R")
	agent = program.Accept()
	agent.Hello(mock.Capable)
	agent.Reply(agent.Expect("session/load"), "{}")
	w.WaitFor("idle", "paused second")
	w.Press("enter")
	wantIn(t, "the prompt", agent.Prompt().Text(), "a draft")
}

func TestContinueOpensTheProjectsLatestSession(t *testing.T) {
	u := newUser(t).withScripted()
	u.run(0, "--harness", "scripted", "the older one")
	u.run(0, "--harness", "scripted", "the newer one")
	u.open("--continue").WaitFor("› the newer one", "a message resumes it")
}

func TestArchivingListsWhatRunsAndEndsIt(t *testing.T) {
	w, agent := newUser(t).openWorking()
	server := agent.Detach("exec /bin/sleep 600")
	w.send("/rename Keep me")
	w.WaitFor("Keep me ✎")
	w.menu("A")
	w.WaitFor("Archive the session?", "the turn", "sleep")
	w.Press("down", "enter")
	w.WaitFor("Archived Keep me.", "Archived (1)")
	if mock.Alive(server) {
		t.Error("the session was archived before its processes had ended")
	}
}

func TestASessionOutOfViewCallsTheUser(t *testing.T) {
	for setting, want := range map[string]string{"bell": "\a", "desktop": "\x1b]9;battlelab: ", "off": ""} {
		t.Run(setting, func(t *testing.T) {
			u := newUser(t)
			u.configure(`notify = "` + setting + `"`)
			w, agent := u.openWorking()
			w.menu("2")
			w.WaitFor("Variables")
			before := len(w.Raw())
			agent.Ask(1, `{"toolCallId":"t","title":"ls"}`)
			w.WaitFor("1 needs you")
			w.menu("1")
			w.WaitFor("to answer")
			if drawn := w.Raw()[before:]; !strings.Contains(drawn, want) || want == "" && strings.Contains(drawn, "\a") {
				t.Errorf("want %q among %q", want, drawn)
			}
		})
	}
}

func TestTabsThatDoNotFitAreCountedAndCanBeClicked(t *testing.T) {
	u := newUser(t).withScripted()
	var w window
	for _, message := range []string{"one", "two", "three"} {
		u.run(0, "--harness", "scripted", message)
		w = u.openSized(80, 24, "--continue")
		w.WaitFor(message + " ✎")
		if message != "three" {
			w.quit()
		}
	}
	w.WaitFor("‹1")
	w.ClickOn("‹1")
	w.WaitFor("one ✎", " 1›")
}

func TestASecondWindowFollowsADraftUntilItIsEditedThere(t *testing.T) {
	u := newUser(t).withScripted()
	u.run(0, "--harness", "scripted", "hello")
	first, second := u.open("--continue"), u.open("--continue")
	first.WaitFor("a message resumes it")
	second.WaitFor("a message resumes it")
	first.Type("begun here")
	second.WaitFor("› begun here")
	first.quit()
	second.Type(", ended there")
	u.waitStored("begun here, ended there", 0)
}

func TestArchivingTheShownSessionFromTheRailLeavesTheKeysThere(t *testing.T) {
	u := newUser(t).withScripted()
	u.run(0, "--harness", "scripted", "one")
	w := u.open("--continue")
	w.WaitFor("one ✎")
	w.quit()
	u.run(0, "--harness", "scripted", "two")
	w = u.open("--continue")
	w.WaitFor("two ✎", "one  ")
	w.menu("l")
	w.Press("ctrl+a")
	w.WaitFor("one ✎", "Archived (1)")
	w.Type("on")
	w.WaitFor("Filter on")
}

func TestARenameOfALiveSessionIsListedAtOnce(t *testing.T) {
	u := newUser(t)
	_, agent := u.openWorking()
	for _, title := range []string{"First", "Second", "Third"} {
		u.call(0, "session", "rename", sessionOf(agent), title)
		want(t, "the title", u.listSessions()[0].Title, title)
	}
}
