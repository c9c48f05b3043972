package session_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"battlelab/acp/acptest/mock"
	"battlelab/acp/harness"
	"battlelab/acp/session"
)

func TestARouteThatIsNotReadySaysWhatToDoAndStoresNoSession(t *testing.T) {
	const adapter, needsNode = "claude-agent-acp", "#!/usr/bin/env -S node --no-warnings\n"
	for name, c := range map[string]struct {
		programs map[string]string
		agent    func(*mock.Agent)
		want     []string
	}{
		"nothing installed": {want: []string{"Claude Code is not installed", "npm install -g @agentclientprotocol/claude-agent-acp"}},
		"no adapter": {
			programs: map[string]string{"claude": ""},
			want:     []string{"Claude Code is installed, but its ACP adapter, claude-agent-acp, is not", "npm install -g"},
		},
		"no interpreter": {programs: map[string]string{adapter: needsNode}, want: []string{"is run by node, which was not found", "Install node"}},
		"Node too old": {
			programs: map[string]string{adapter: needsNode, "node": "#!/bin/sh\necho v18.19.0\n"},
			want:     []string{"needs Node.js 22 or later", "v18.19.0"},
		},
		"version too old": {
			agent: func(a *mock.Agent) { a.Hello(`"agentInfo":{"name":"a","version":"0.9.0"}`) },
			want:  []string{"is version 0.9.0", "0.95.0 or later", "claude-agent-acp@latest"},
		},
		"signed out": {
			agent: func(a *mock.Agent) {
				a.Hello(`"agentCapabilities":{"auth":{"status":{}}}`)
				a.Reply(a.Expect("auth/status"), `{"state":"unauthenticated"}`)
			},
			want: []string{"Claude Code is not signed in", "claude-agent-acp --cli auth login"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWindow(t)
			for program, script := range c.programs {
				mock.Executable(t, filepath.Join(w.bin, program), script)
			}
			if c.agent != nil {
				w.install("claude")
				w.program.Serve(c.agent)
			}
			_, checked := w.Check(t.Context(), w.Catalog[0])
			s := w.launch("claude", session.Choices{})
			for _, err := range []error{checked, s.reaches(session.Failed).Problem} {
				problem, ok := errors.AsType[*harness.NotReady](err)
				if !ok {
					t.Fatalf("got %v, want a NotReady", err)
				}
				contains(t, problem.Error(), c.want...)
				equal(t, problem.Absent, name == "nothing installed")
			}
			s.send("go")
			s.reaches(session.Failed)
			must(t, w.Close())
			equal(t, stored(w), 0)
			equal(t, w.another().history(), []string{"go"}) // the message is not lost with the session
		})
	}
}

func TestACheckTellsTheStartingModeAndLeavesNoProcess(t *testing.T) {
	const version = `"agentInfo":{"name":"a","version":"9.0.0"}`
	for _, c := range []struct {
		id, want string
		agent    func(*mock.Agent)
	}{
		{"claude", "Ready, version 9.0.0. Starts in Auto mode, which acts without asking.", func(a *mock.Agent) {
			a.Hello(version, `"agentCapabilities":{"sessionCapabilities":{"options":{}}}`)
			a.Reply(a.Expect("session/options"), "{"+configOptions("big", "auto")+"}")
		}},
		{"gemini", "Ready, version 9.0.0. Starts in Ask mode.", func(a *mock.Agent) {
			a.Hello(version)
			a.Begin(configOptions("big", "default"))
		}},
		{"gemini", "Gemini CLI is not signed in (no key). Sign in: gemini", func(a *mock.Agent) {
			a.Hello(version)
			a.Refuse(a.Expect("session/new"), `{"code":-32000,"message":"no key"}`)
		}},
		{"codex", "Codex did not start: it speaks protocol 2, and battlelab speaks 1", func(a *mock.Agent) {
			a.Reply(a.Expect("initialize"), `{"protocolVersion":2}`)
		}},
	} {
		w := newWindow(t)
		pid := make(chan int, 1)
		w.program.Serve(func(a *mock.Agent) { pid <- a.PID; c.agent(a) })
		report, err := w.Check(t.Context(), w.install(c.id))
		got := report.String()
		if err != nil {
			got = err.Error()
		}
		equal(t, got, c.want)
		equal(t, mock.Alive(<-pid), false)
	}
}

func TestOpenCodeIsMadeToAskAgainOnResume(t *testing.T) {
	w := newWindow(t)
	w.install("opencode")
	s, agent := w.launch("opencode", session.Choices{Ask: true}), w.program.Accept()
	contains(t, agent.Getenv("OPENCODE_PERMISSION"), `"bash*":"ask"`)
	agent.Open(configOptions("big", "auto"))
	s.send("go")
	agent.Prompt()
	equal(t, s.Status().Unasked, false)
	s.stop()

	w.another().open(s.ID()).Start(session.Choices{})
	contains(t, w.program.Accept().Getenv("OPENCODE_PERMISSION"), `"bash*":"ask"`)
}

func TestAWorktreeBelongsToItsRepositorysProject(t *testing.T) {
	w := newWindow(t)
	home, err := session.Directory(w.Paths.Home)
	must(t, err)
	for _, dir := range []string{"shop/.git", "shop/cart", "fix"} {
		must(t, os.MkdirAll(filepath.Join(home, dir), 0o700))
	}
	must(t, os.WriteFile(filepath.Join(home, "fix/.git"), []byte("gitdir: ../shop/.git/worktrees/fix\n"), 0o600))
	for _, dir := range []string{"shop/cart", "fix"} {
		s, err := w.Launch(session.Spec{Dir: filepath.Join(home, dir), Harness: "claude"})
		must(t, err)
		equal(t, s.Status().Project, filepath.Join(home, "shop"))
	}
	_, err = w.Launch(session.Spec{Dir: filepath.Join(home, "gone"), Harness: "claude"})
	contains(t, err.Error(), "does not exist")
}
