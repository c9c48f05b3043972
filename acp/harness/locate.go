package harness

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/semver"

	"battlelab/acp/process"
)

// NotReady says what keeps a harness from starting, and what to do about it.
type NotReady struct {
	Reason string
	// Advice leads to Command, a shell command for the user to run, or stands alone if there is none.
	Advice, Command string
	// Absent is set when no part of the harness is installed.
	Absent bool
}

func (n *NotReady) Error() string {
	return strings.TrimSpace(n.Reason + ". " + n.Advice + " " + n.Command)
}

// Installed checks, without running anything, that the ACP route's program and its interpreter are there.
// The error is a [*NotReady].
func (h Harness) Installed(env []string) error {
	_, _, err := h.locate(h.environment(env, false))
	return err
}

// locate returns the paths of the program and, if it is a script, of its interpreter.
func (h Harness) locate(env environ) (program, interpreter string, err error) {
	if len(h.ACP) == 0 {
		return "", "", &NotReady{Reason: h.Name + " has no ACP command", Advice: "Set acp under [harness." + h.ID + "] in battlelab.toml."}
	}
	program, found := env.find(h.ACP[0])
	if !found {
		return "", "", h.missing(env)
	}
	name := interpreterOf(program)
	if name == "" {
		return program, "", nil
	}
	if interpreter, found = env.find(name); !found {
		return "", "", &NotReady{
			Reason: fmt.Sprintf("%s is run by %s, which was not found", h.ACP[0], name),
			Advice: fmt.Sprintf("Install %s, or add its folder to PATH.", filepath.Base(name)),
		}
	}
	return program, interpreter, nil
}

func (h Harness) missing(env environ) *NotReady {
	problem := &NotReady{Reason: fmt.Sprintf("%s is not installed: %s was not found", h.Name, h.ACP[0]), Absent: true}
	problem.Advice, problem.Command = "Install it:", h.Install
	if len(h.Terminal) > 0 && h.Terminal[0] != h.ACP[0] && !h.Custom {
		if _, found := env.find(h.Terminal[0]); found {
			problem.Reason = fmt.Sprintf("%s is installed, but its ACP adapter, %s, is not", h.Name, h.ACP[0])
			problem.Advice, problem.Absent = "Install the adapter:", false
		}
	}
	if h.Install == "" {
		problem.Advice = "Put it on PATH, or give its full path as acp under [harness." + h.ID + "] in battlelab.toml."
	}
	return problem
}

// interpreterOf reads a script's #! line, looking through env and its options.
func interpreterOf(program string) string {
	file, err := os.Open(program)
	if err != nil {
		return ""
	}
	defer file.Close()
	line, _ := bufio.NewReader(io.LimitReader(file, 256)).ReadString('\n')
	line, script := strings.CutPrefix(line, "#!")
	words := strings.Fields(line)
	if !script || len(words) == 0 {
		return ""
	}
	if filepath.Base(words[0]) != "env" {
		return words[0]
	}
	if i := slices.IndexFunc(words[1:], func(word string) bool { return word[0] != '-' && !strings.Contains(word, "=") }); i >= 0 {
		return words[1+i]
	}
	return ""
}

func (h Harness) checkNode(ctx context.Context, interpreter string, env environ) error {
	if h.minNode == 0 || filepath.Base(interpreter) != "node" {
		return nil
	}
	said, _ := output(ctx, process.Command{Args: []string{interpreter, "--version"}, Env: env})
	if version := strings.TrimSpace(string(said)); older(version, strconv.Itoa(h.minNode)) {
		return &NotReady{
			Reason: fmt.Sprintf("%s needs Node.js %d or later, and %s is %s", h.Name, h.minNode, interpreter, version),
			Advice: "Install a newer Node.js, or put one first on PATH.",
		}
	}
	return nil
}

// older compares versions. One that cannot be read is not held against anybody.
func older(version, least string) bool {
	version = "v" + strings.TrimPrefix(version, "v")
	return least != "" && semver.IsValid(version) && semver.Compare(version, "v"+least) < 0
}

// output runs a short command and returns what it printed.
func output(ctx context.Context, command process.Command) ([]byte, error) {
	p, err := process.Start(command)
	if err != nil {
		return nil, err
	}
	stop := func() {
		p.Stop()
		p.Stdout.Close()
		p.Stderr.Close()
	}
	defer stop()
	defer context.AfterFunc(ctx, stop)()
	go func() { _, _ = io.Copy(io.Discard, p.Stderr) }()
	return io.ReadAll(io.LimitReader(p.Stdout, 16<<20))
}
