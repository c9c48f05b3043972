package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"battlelab/acp/acptest/mock"
)

func sessionOf(agent *mock.Agent) string { return agent.Getenv("BATTLELAB_SESSION") }

func TestSendAndWaitReachALiveSession(t *testing.T) {
	u := newUser(t)
	w, agent := u.openMock()
	id := u.listSessions()[0].ID
	want(t, "the marker", sessionOf(agent), id)
	u.call(0, "session", "rename", id[:4], "Scripted")
	w.Type("my own draft")

	send := u.startJob("session", "send", id[:4], "from a script", "--allow")
	want(t, "the prompt", agent.Prompt().Text(), "from a script")
	want(t, "the state", u.listSessions()[0].State, "working")
	wantIn(t, "a time-out", u.call(1, "session", "wait", id, "--timeout", "300ms").stderr, "not halted after 300ms")
	wantIn(t, "another mode", u.call(1, "run", "--resume", id, "--mode", "auto", "hi").stderr, "change its mode there")

	wait := u.startJob("session", "wait", id)
	agent.Ask(0, `{"toolCallId":"t","title":"Delete the cache"}`)
	wait.waitToSay("needs you in the workbench: Delete the cache")
	want(t, "the state", u.listSessions()[0].State, "needs you")
	w.answer("Delete the cache")
	want(t, "the answer", agent.Chosen(0), "allow")
	agent.Say("All done.")
	agent.EndTurn("end_turn")

	sent := send.finish(0)
	want(t, "what send prints", sent.stdout, "All done.\n")
	wantIn(t, "what send says", sent.stderr, "--allow has no effect")
	want(t, "what wait prints", wait.finish(0).stdout, "All done.\n")
	want(t, "the stored reply", u.showSession(id).Reply, "All done.")
	w.WaitFor("Scripted", "from a script", "All done.", "my own draft")
}

func TestATemplatesSecretsCrossTheSocketUnseen(t *testing.T) {
	u := newUser(t).withSecret()
	u.write(u.paths.Templates, `{"version": 3, "templates": [{"id": "only", "name": "Deploy", "body": "Use {{deploy_token}} and {{once}}",
		"description": "", "tags": [], "images": [], "created_at": 1760000000.0, "updated_at": 1760000000.0, "last_used_at": null, "used_count": 0,
		"fields": [{"name": "deploy_token", "label": "t", "default": "", "kind": "secret", "required": true, "source": "library"},
			{"name": "once", "label": "o", "default": "", "kind": "secret", "required": true, "source": "template"}]}]}`)
	w, agent := u.openMock()
	u.env = append(u.env, "ONCE="+typedSecret)
	send := u.startJob("session", "send", sessionOf(agent), "--template", "Deploy", "--set-env", "once=ONCE")
	prompt := agent.Prompt().Text()
	want(t, "the prompt", prompt, "Use "+storedSecret+" and "+typedSecret)
	agent.Say("You said: " + prompt)
	agent.EndTurn("end_turn")
	want(t, "the reply", send.finish(0).stdout, "You said: Use [secret] and [secret]\n")
	w.WaitFor("[secret: once]", "You said")
	w.quit()
	wantNotIn(t, "all that was drawn", w.Raw(), storedSecret, typedSecret)
	u.wantSecretsNotStored("You said")
}

func TestArchiveCommandListsWhatRuns(t *testing.T) {
	u := newUser(t)
	_, agent := u.openWorking()
	id := sessionOf(agent)
	wantIn(t, "the refusal", u.call(1, "session", "archive", id).stderr, "the turn", "--yes")
	want(t, "the harness runs", mock.Alive(agent.PID), true)

	wait := u.startJob("session", "wait", id)
	u.call(0, "session", "archive", id, "--yes")
	want(t, "the harness runs", mock.Alive(agent.PID), false)
	want(t, "the state", u.showSession(id).State, "archived")
	want(t, "what wait prints", wait.finish(0).stdout, "On it.\n")
}

func TestASecondWindowAndACommandStartNoSecondProcess(t *testing.T) {
	u := newUser(t)
	program := u.addMock()
	first := u.open("--harness", "mock")
	agent := program.Accept()
	agent.Open()
	first.send("Get to work")
	agent.Prompt()
	agent.Say("On it.")
	id := sessionOf(agent)
	u.call(0, "session", "send", id, "And then this", "--no-wait")
	want(t, "the queue", u.listSessions()[0].Queued, 1)

	second := u.open("--continue")
	second.WaitFor("Get to work", "another window")
	second.menu("s")
	run := u.startJob("run", "--resume", id, "And last this")
	first.WaitFor("queued And last this")
	for _, text := range []string{"And then this", "And last this"} {
		agent.EndTurn("end_turn")
		want(t, "the prompt", agent.Prompt().Text(), text)
		agent.Say("Did: " + text)
	}
	agent.EndTurn("end_turn")
	want(t, "the reply", run.finish(0).stdout, "Did: And last this\n")
	want(t, "a second process was started", program.Launched(), false)
}

func TestTwoWindowsAndTenCommandsLoseNothing(t *testing.T) {
	u := newUser(t).withScripted()
	ids := []string{u.run(0, "--harness", "scripted", "hello").Session}
	var windows []window
	for range 2 {
		w := u.open("--harness", "scripted")
		w.WaitFor("idle")
		windows, ids = append(windows, w), append(ids, u.listSessions()[0].ID)
	}
	message := func(i int) string { return fmt.Sprintf("note %d.", i) }
	var sends []*job
	for i := range 10 {
		sends = append(sends, u.startJob("session", "send", ids[i%3], message(i)))
	}
	for i, w := range windows {
		w.send(message(10 + i))
		u.call(0, "session", "rename", ids[i], fmt.Sprint("Title ", i))
	}
	for i, send := range sends {
		reply := send.finish(0).stdout
		wantIn(t, "the reply", reply, message(i))
		want(t, "the messages that the reply answers", strings.Count(reply, "note "), 1)
	}
	for i, w := range windows {
		w.WaitFor("Title 0", "Title 1")
		u.call(0, "session", "wait", ids[i+1])
	}

	kept := map[string]string{}
	for _, id := range ids {
		for _, entry := range u.showSession(id).Entries {
			if entry.Author == "user" {
				kept[entry.Text] += id
			}
		}
	}
	for i := range 12 {
		want(t, "the session that has "+message(i), kept[message(i)], ids[i%3])
	}
}

func TestTheSocketIsPrivateAndRemoved(t *testing.T) {
	for name, folder := range map[string]string{"short": "", "long": strings.Repeat("long", 30)} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			home := u.folder(folder)
			u = userAt(t, home, u.project, append(u.env, "HOME="+home))
			killed, agent := u.openMock()
			socket := agent.Getenv("BATTLELAB_SOCKET")
			want(t, "the state", u.listSessions()[0].State, "idle")
			for path, mode := range map[string]fs.FileMode{socket: 0o600, filepath.Dir(socket): 0o700} {
				info, err := os.Stat(path)
				must(t, err)
				want(t, "the mode of "+path, info.Mode().Perm(), mode)
			}
			killed.Signal(syscall.SIGKILL)
			killed.WaitExit()
			want(t, "the sessions after a kill", len(u.listSessions()), 0)

			folders := func() []string {
				prefix, _, _ := strings.Cut(filepath.Base(filepath.Dir(socket)), fmt.Sprint("-", killed.Pid(), "-"))
				found, err := filepath.Glob(filepath.Join(socket, "..", "..", prefix+"-*"))
				must(t, err)
				return found
			}
			next := u.open()
			mock.Eventually(t, "the killed window's socket to go", func() bool { left := folders(); return len(left) == 1 && left[0] != filepath.Dir(socket) })
			next.quit()
			want(t, "the sockets left", len(folders()), 0)
		})
	}
}
