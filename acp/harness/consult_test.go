package harness

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"battlelab/redact"
)

func TestAQuestionThatGetsNoAnswer(t *testing.T) {
	custom := claude
	custom.Custom = true
	for name, c := range map[string]struct {
		h                   Harness
		script, input, want string
		env                 []string
	}{
		"untested":       {h: untested[0], want: "no tested way to switch its tools off"},
		"custom":         {h: custom, want: "under your own acp command"},
		"not installed":  {h: qwen, want: "Install it: npm install"},
		"a command":      {h: claude, script: "exit 0", input: "/logout", want: "not JSON"},
		"too old":        {h: claude, script: "echo unknown option >&2; exit 2", input: "{}", want: "exit status 2: unknown option"},
		"silent":         {h: claude, script: "exit 0", input: "{}", want: "no reply"},
		"servers unread": {h: codex, script: "echo something else", input: "{}", want: "nothing was sent, as its MCP servers"},
		"restricted":     {h: gemini, script: "exit 0", input: "{}", env: []string{"GEMINI_RESTRICTED_MODE=true"}, want: "only in a trusted folder"},
	} {
		t.Run(name, func(t *testing.T) {
			bin, dir := t.TempDir(), t.TempDir()
			if c.script != "" {
				if err := os.WriteFile(filepath.Join(bin, c.h.ID), []byte("#!/bin/sh\n"+c.script), 0o700); err != nil {
					t.Fatal(err)
				}
			}
			launch := Launch{Dir: dir, Env: append(c.env, "PATH="+bin, "HOME="+bin), Redactor: redact.New()}
			if reply, err := c.h.Answer(t.Context(), launch, Question{Input: c.input}); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %q, %v; want an error with %q", reply, err, c.want)
			}
			if left, _ := os.ReadDir(dir); len(left) > 0 {
				t.Errorf("%v is left", left)
			}
		})
	}
}

func TestNoScopeHoldsAThrowAwayConversation(t *testing.T) {
	for dir, want := range map[string]bool{"/a/battlelab-consult-123": false, "/a/battlelab-consult-notes": true, "/a": true} {
		if (Scope{}).Holds(dir) != want || (Scope{Dirs: []string{"/a"}, Below: true}).Holds(dir) != want {
			t.Errorf("%s: want %v", dir, want)
		}
	}
}
