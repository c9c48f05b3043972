package main

import (
	"bytes"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"battlelab/acp/acptest/mock"
)

// listed is a row of session list --json.
type listed struct {
	ID, Title, State, Harness, Dir string
	Queued                         int
}

// shown is the output of session show --json.
type shown struct {
	listed
	Reply   string
	Entries []struct{ Kind, Author, Text string }
}

func (u *user) listSessions() []listed {
	u.t.Helper()
	return decode[[]listed](u.t, u.call(0, "session", "list", "--json").stdout)
}

func (u *user) showSession(id string) shown {
	u.t.Helper()
	return decode[shown](u.t, u.call(0, "session", "show", id, "--json").stdout)
}

// A job is a command that runs while the test goes on.
type job struct {
	t              *testing.T
	cmd            *exec.Cmd
	stdout, stderr growing
}

type growing struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (g *growing) Write(p []byte) (int, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.text.Write(p)
}

func (g *growing) String() string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.text.String()
}

func (u *user) startJob(args ...string) *job {
	j := &job{t: u.t, cmd: u.command(args...)}
	j.cmd.Stdout, j.cmd.Stderr = &j.stdout, &j.stderr
	must(u.t, j.cmd.Start())
	return j
}

func (j *job) waitToSay(text string) {
	j.t.Helper()
	mock.Eventually(j.t, "the command to say "+text, func() bool { return strings.Contains(j.stderr.String(), text) })
}

func (j *job) finish(code int) printed {
	j.t.Helper()
	if err := j.cmd.Wait(); j.cmd.ProcessState.ExitCode() != code {
		j.t.Fatalf("%q: %v, want exit status %d\nstdout: %s\nstderr: %s", j.cmd.Args, err, code, &j.stdout, &j.stderr)
	}
	return printed{j.stdout.String(), j.stderr.String()}
}

func TestSessionCommandsWithNoWorkbench(t *testing.T) {
	u := newUser(t).withScripted()
	want(t, "an empty list", u.call(0, "session", "list", "--json").stdout, "[]\n")
	id := u.run(0, "--harness", "scripted", "first words").Session
	prefix := id[:5]

	wantIn(t, "the reply", u.pipe("piped words", 0, "session", "send", prefix, "-").stdout, "piped words")
	last := decode[ran](t, u.call(0, "session", "wait", prefix, "--json").stdout)
	wantIn(t, "the last reply", last.Reply, "piped words")
	wantNotIn(t, "the last reply", last.Reply, "first words")
	want(t, "the stop reason", last.StopReason, "end_turn")

	u.call(0, "session", "rename", prefix, "Checkout")
	want(t, "the row", u.listSessions()[0], listed{ID: id, Title: "Checkout", State: "detached", Harness: "scripted", Dir: u.project})
	wantIn(t, "the table", u.call(0, "session", "list").stdout, id, "detached", "Checkout", "~/project")
	wantIn(t, "what show prints", u.call(0, "session", "show", prefix).stdout, "detached", "first words", "piped words")
	wantIn(t, "the Markdown", u.call(0, "session", "export", prefix).stdout, "# Checkout", "first words", "piped words")
	want(t, "the first entry", decode[shown](t, u.call(0, "session", "export", prefix, "--json").stdout).Entries[0].Text, "first words")

	u.call(0, "session", "archive", prefix)
	want(t, "the state", u.showSession(id).State, "archived")
	u.call(0, "session", "unarchive", prefix)
	want(t, "the state", u.showSession(id).State, "detached")
}

func TestWrongSessionCalls(t *testing.T) {
	u := newUser(t).withScripted()
	id := u.run(0, "--harness", "scripted", "hello").Session
	const usage, failed = 2, 1
	for _, tc := range []struct {
		args []string
		code int
		says string
	}{
		{nil, usage, "list"},
		{[]string{"show"}, usage, "1 arg"},
		{[]string{"send", id}, usage, "nothing to send"},
		{[]string{"send", id, "hi", "--template", "T"}, usage, "not both"},
		{[]string{"wait", id, "--timeout", "soon"}, usage, "duration"},
		{[]string{"wait", id, "--timeout", "-1s"}, usage, "negative"},
		{[]string{"import", "some-id", "--all"}, usage, "not both"},
		{[]string{"show", "0"}, failed, "battlelab session list"},
		{[]string{"archive", ""}, failed, "no session"},
		{[]string{"rename", id, " "}, failed, "blank"},
		{[]string{"send", id, "hi", "--mode", "wild"}, failed, "default, plan, auto"},
		{[]string{"import", "some-id"}, failed, "some-id"},
	} {
		out := u.call(tc.code, append([]string{"session"}, tc.args...)...)
		want(t, "standard output", out.stdout, "")
		wantIn(t, "standard error", out.stderr, tc.says)
	}
}

func TestSessionImportListsThenAdopts(t *testing.T) {
	u := newUser(t)
	folder := filepath.Join(u.paths.Home, ".claude", "projects", regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(u.project, "-"))
	for start, prompt := range map[string]string{"aaaa1111": "About apples", "aaaa2222": "About pears"} {
		id := start + "-0000-4000-8000-000000000000"
		u.write(filepath.Join(folder, id+".jsonl"), fmt.Sprintf(`{"type":"user","uuid":"u1","parentUuid":null,"sessionId":%q,"cwd":%q,`+
			`"timestamp":"2026-01-02T03:04:05Z","message":{"role":"user","content":%q}}`+"\n", id, u.project, prompt))
	}
	wantIn(t, "the list", u.call(0, "session", "import").stdout, "aaaa1111-", "claude", "About apples", "About pears")
	wantIn(t, "the error", u.call(1, "session", "import", "aaaa").stderr, "several")
	want(t, "the sessions so far", len(u.listSessions()), 0)

	adopted := decode[[]ran](t, u.call(0, "session", "import", "aaaa1", "--json").stdout)
	want(t, "the first message", u.showSession(adopted[0].Session).Entries[0].Text, "About apples")
	rest := u.call(0, "session", "import", "--all").stdout
	wantIn(t, "what --all adopts", rest, "About pears")
	wantNotIn(t, "what --all adopts", rest, "About apples")
	want(t, "the sessions", len(u.listSessions()), 2)
	want(t, "what is left", u.call(0, "session", "import", "--json").stdout, "[]\n")
}
