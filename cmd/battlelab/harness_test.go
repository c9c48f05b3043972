//go:build harness

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"battlelab/acp/acptest/model"
	"battlelab/acp/acptest/rig"
)

// facts is what the tests know of each real harness.
var facts = map[string]struct {
	name string
	// command is one of its own slash commands.
	command string
	steers  bool
	// The modes that it starts in under the two set-ups of a rig, where they can be known before a launch.
	askingMode, defaultMode string
	asksByDefault           bool
}{
	"claude":   {name: "Claude Code", command: "/compact", steers: true, askingMode: "Manual", defaultMode: "Auto"},
	"codex":    {name: "Codex", command: "/status", steers: true, askingMode: "Read-only", defaultMode: "Auto review"},
	"opencode": {name: "OpenCode", command: "/compact"},
	"gemini":   {name: "Gemini CLI", command: "/help", askingMode: "Default", defaultMode: "Default", asksByDefault: true},
	"qwen":     {name: "Qwen Code", command: "/compress", askingMode: "Default", defaultMode: "Auto"},
}

// A lab is a user with one real harness, and the scripted model behind it.
type lab struct {
	*user
	harness string
	model   *model.Server
}

func userOf(t *testing.T, r *rig.Rig) *user { return userAt(t, r.Home, r.Project, r.Env) }

func eachHarness(t *testing.T, permissions rig.Permissions, test func(*testing.T, lab)) {
	t.Parallel()
	for _, id := range rig.Harnesses {
		t.Run(id, func(t *testing.T) {
			t.Parallel()
			r := rig.New(t, id, permissions)
			test(t, lab{userOf(t, r), id, r.Model})
		})
	}
}

// processes gives the command line of each process that has the user's home, by its folder in /proc.
func (u *user) processes() map[string]string {
	found := map[string]string{}
	dirs, err := filepath.Glob("/proc/[0-9]*")
	must(u.t, err)
	for _, dir := range dirs {
		environ, _ := os.ReadFile(dir + "/environ") // it may have ended
		if slices.Contains(strings.Split(string(environ), "\x00"), "HOME="+u.paths.Home) {
			command, _ := os.ReadFile(dir + "/cmdline")
			found[dir] = fmt.Sprintf("%q", command)
		}
	}
	return found
}

func (u *user) wantNoProcess() {
	u.t.Helper()
	if left := u.processes(); len(left) > 0 {
		u.t.Errorf("processes remain: %v", left)
	}
}
