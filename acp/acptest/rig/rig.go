// Package rig runs the real harnesses offline, for tests built with the tag
// "harness". Each rig has a home of its own, an environment built from nothing,
// a made-up key and a scripted model.
//
// The test binary must first move into namespaces whose only network is
// loopback, because a harness that loses its settings would call a real service:
//
//	func TestMain(m *testing.M) { rig.Main(m) }
//
// Rigs are independent, so tests may run in parallel. "task test:harness"
// installs the harnesses and runs the tests. It needs Linux.
package rig

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"battlelab/acp/acptest/model"
)

// Key is the API key that every harness is given.
const Key = "made-up-key-0123456789abcdefghij"

// Harnesses names the harnesses that a rig can run.
var Harnesses = []string{"claude", "codex", "opencode", "gemini", "qwen"}

// Permissions says how a harness is set up to treat commands and edits.
type Permissions int

const (
	// Asking makes the harness ask first.
	Asking Permissions = iota
	// Defaults leaves every permission setting out, as after a fresh install.
	// All but Gemini then act without asking; the model approves what Codex and
	// Qwen put to it for review.
	Defaults
)

// A Rig is a throw-away user account with a harness set up in it.
type Rig struct {
	Home    string
	Project string   // an empty directory that the harness trusts
	Env     []string // the whole environment
	// Model is the model of the harness given to New.
	Model *model.Server

	t    testing.TB
	path []string
}

// New sets up the named harness. Everything is removed when the test ends.
func New(t testing.TB, name string, permissions Permissions) *Rig {
	t.Helper()
	r := SignedOut(t)
	r.Model = r.Add(name, permissions)
	return r
}

// SignedOut is an account in which every harness is installed and none is set up.
func SignedOut(t testing.TB) *Rig {
	t.Helper()
	if !isolated {
		t.Fatal(`real harnesses run only in isolation: use Linux and "-tags harness", and call rig.Main from TestMain`)
	}
	installed := installDir()
	if _, err := os.Stat(filepath.Join(installed, "installed")); err != nil {
		t.Fatalf("the harnesses are not installed; run .ci/install-harnesses: %v", err)
	}

	// Not t.TempDir: its names are too long for the sockets made below a home,
	// and it fails the test if a dying harness writes one last log line.
	root, err := os.MkdirTemp("", "rig")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(root) })

	r := &Rig{
		Home:    filepath.Join(root, "home"),
		Project: filepath.Join(root, "home", "project"),
		t:       t,
		path:    []string{filepath.Join(installed, "node_modules", ".bin"), filepath.Join(installed, "node", "bin"), "/usr/bin", "/bin"},
	}
	tmp := filepath.Join(root, "tmp")
	r.makeDir(tmp)
	r.makeDir(r.Project)
	r.Env = []string{
		"HOME=" + r.Home, "TMPDIR=" + tmp, "PATH=" + strings.Join(r.path, ":"),
		"LANG=C.UTF-8", "TERM=xterm-256color", "SHELL=/bin/bash",
	}
	return r
}

// Add sets up one more harness in the same home, with a model of its own.
func (r *Rig) Add(name string, permissions Permissions) *model.Server {
	r.t.Helper()
	recipe := r.recipe(name)
	server := model.Start(r.t, recipe.toolbox)
	setup := recipe.setUp(site{server.URL, r.Project, permissions == Asking})
	r.Env = append(r.Env, setup.env...)
	for path, text := range setup.files {
		r.WriteFile(filepath.Join(r.Home, path), text)
	}
	return server
}

// Command prepares a program to run in the project, with the rig's environment.
// A bare name is looked up in the rig's PATH, never the machine's.
func (r *Rig) Command(program string, args ...string) *exec.Cmd {
	r.t.Helper()
	cmd := exec.Command(r.find(program), args...)
	cmd.Dir, cmd.Env = r.Project, slices.Clone(r.Env)
	return cmd
}

// ACP prepares the program through which the named harness speaks ACP.
func (r *Rig) ACP(name string) *exec.Cmd {
	r.t.Helper()
	argv := r.recipe(name).acp
	return r.Command(argv[0], argv[1:]...)
}

// Path returns the absolute path of a file in the project.
func (r *Rig) Path(name string) string { return filepath.Join(r.Project, name) }

// WriteFile creates a file, and the directories that lead to its absolute path.
func (r *Rig) WriteFile(path, text string) {
	r.t.Helper()
	r.makeDir(filepath.Dir(path))
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		r.t.Fatal(err)
	}
}

func (r *Rig) makeDir(path string) {
	r.t.Helper()
	if err := os.MkdirAll(path, 0o700); err != nil {
		r.t.Fatal(err)
	}
}

func (r *Rig) recipe(name string) recipe {
	r.t.Helper()
	found, ok := recipes[name]
	if !ok {
		r.t.Fatalf("the rig has no harness %q, only %v", name, Harnesses)
	}
	return found
}

func (r *Rig) find(program string) string {
	r.t.Helper()
	if filepath.IsAbs(program) {
		return program
	}
	for _, dir := range r.path {
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil {
			return path
		}
	}
	r.t.Fatalf("%s is in none of %v", program, r.path)
	return ""
}

// installDir is where .ci/install-harnesses puts them.
func installDir() string {
	cache := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(os.Getenv("HOME"), ".cache"))
	return cmp.Or(os.Getenv("BATTLELAB_HARNESSES"), filepath.Join(cache, "battlelab-harnesses"))
}
