package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"battlelab/acp/acptest/mock"
	"battlelab/store"
)

// A user is a throw-away account: a home, a project in it, and a whole environment.
type user struct {
	t       *testing.T
	paths   store.Paths
	project string
	env     []string
}

// newUser has nothing on their PATH, so no test can reach an agent that the machine has installed.
// Users share nothing, so the test becomes parallel.
func newUser(t *testing.T) *user {
	t.Parallel()
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	u := userAt(t, home, filepath.Join(home, "project"), nil)
	u.env = []string{"HOME=" + home, "PATH=" + u.folder("bin"), "TMPDIR=" + u.folder("tmp"), "TERM=xterm-256color", "LANG=C.UTF-8"}
	u.folder("project")
	return u
}

func userAt(t *testing.T, home, project string, env []string) *user {
	paths, err := store.Under(home)
	must(t, err)
	return &user{t: t, paths: paths, project: project, env: env}
}

// folder makes a folder in the home, and returns its path.
func (u *user) folder(name string) string {
	path := filepath.Join(u.paths.Home, name)
	must(u.t, os.MkdirAll(path, 0o700))
	return path
}

func (u *user) write(path, text string) {
	must(u.t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(u.t, os.WriteFile(path, []byte(text), 0o600))
}

// hasFile looks in the project.
func (u *user) hasFile(name string) bool {
	_, err := os.Stat(filepath.Join(u.project, name))
	return err == nil
}

// configure adds lines to the settings.
func (u *user) configure(lines ...string) {
	before, _ := os.ReadFile(u.paths.Settings) // there may be none yet
	u.write(u.paths.Settings, string(before)+strings.Join(lines, "\n")+"\n")
}

func (u *user) addHarness(id string, command ...string) {
	list, err := json.Marshal(command)
	must(u.t, err)
	u.configure("[harness."+id+"]", "acp = "+string(list))
}

// withScripted adds the demo's agent as the harness "scripted".
func (u *user) withScripted() *user {
	u.addHarness("scripted", binary, "demo", "agent", "--pace", "0")
	return u
}

// addMock adds the harness "mock", for which the test itself speaks.
func (u *user) addMock() *mock.Program {
	program := mock.New(u.t)
	u.addHarness("mock", program.Command()...)
	return program
}

// saveTemplate makes the library hold one template, whose body has one required field.
func (u *user) saveTemplate(name, body, field string) {
	u.write(u.paths.Templates, fmt.Sprintf(`{"version": 3, "templates": [{
		"id": "only", "name": %q, "body": %q, "description": "", "tags": [], "images": [],
		"fields": [{"name": %[3]q, "label": %[3]q, "default": "", "kind": "text", "required": true, "source": "template"}],
		"created_at": 1760000000.0, "updated_at": 1760000000.0, "last_used_at": null, "used_count": 0
	}]}`, name, body, field))
}

func (u *user) command(args ...string) *exec.Cmd {
	const patience = 5 * time.Minute
	ctx, cancel := context.WithTimeout(u.t.Context(), patience)
	u.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Dir, cmd.Env = u.project, slices.Clone(u.env)
	return cmd
}

// printed is what a command wrote.
type printed struct{ stdout, stderr string }

// call runs battlelab with no terminal, and fails the test unless it exits with code.
func (u *user) call(code int, args ...string) printed {
	u.t.Helper()
	return u.pipe("", code, args...)
}

// pipe is call with text on standard input.
func (u *user) pipe(stdin string, code int, args ...string) printed {
	u.t.Helper()
	var stdout, stderr strings.Builder
	cmd := u.command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != code {
		u.t.Fatalf("battlelab %q: %v, want exit status %d\nstdout: %s\nstderr: %s", args, err, code, &stdout, &stderr)
	}
	return printed{stdout.String(), stderr.String()}
}

// ran is the output of run --json. Its names are spelled out again because scripts depend on them.
type ran struct {
	Session, Reply, Error string
	StopReason            string `json:"stop_reason"`
	Rejected              []string
}

func (u *user) run(code int, args ...string) ran {
	u.t.Helper()
	return decode[ran](u.t, u.call(code, append([]string{"run", "--json"}, args...)...).stdout)
}

// diagnosis is a row of doctor --json.
type diagnosis struct {
	ID, Name, Version, Mode, Problem, Command string
	Ready                                     bool
	TestedAt                                  string `json:"tested_at"`
	Unasked                                   bool   `json:"acts_without_asking"`
}

func (u *user) doctor() map[string]diagnosis {
	u.t.Helper()
	byID := map[string]diagnosis{}
	for _, row := range decode[[]diagnosis](u.t, u.call(0, "doctor", "--json").stdout) {
		byID[row.ID] = row
	}
	return byID
}
