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
		return "", "", &NotReady{Reason: h.Name + " has no ACP command", Advice: "Use its terminal route, or set acp under [harness." + h.ID + "] in battlelab.toml."}
	}
	program, found := env.find(h.ACP[0])
	if !found {
		return "", "", h.missing(env)
	}
	interpreter, err = env.interpreter(h.ACP[0], program)
	return program, interpreter, err
}

// TerminalInstalled is [Harness.Installed] for the terminal route.
func (h Harness) TerminalInstalled(env []string) error {
	_, err := h.terminalCommand(h.environment(env, false))
	return err
}

// terminalCommand is the terminal route's command, with its program's full path.
func (h Harness) terminalCommand(env environ) ([]string, error) {
	setting := "terminal under [harness." + h.ID + "] in battlelab.toml."
	if len(h.Terminal) == 0 {
		return nil, &NotReady{Reason: h.Name + " has no terminal command", Advice: "Set " + setting}
	}
	if h.Terminal[0] == usersShell {
		return append([]string{env.shell()}, h.Terminal[1:]...), nil
	}
	program, found := env.find(h.Terminal[0])
	if !found {
		problem := &NotReady{Reason: fmt.Sprintf("%s is not installed: %s was not found", h.Name, h.Terminal[0]), Absent: true}
		problem.Advice, problem.Command = "Install it:", h.ui.install
		if len(h.ACP) > 0 && h.ACP[0] == h.Terminal[0] {
			problem.Command = h.Install
		}
		if problem.Command == "" {
			problem.Advice = "Put it on PATH, or give its full path as " + setting
		}
		return nil, problem
	}
	_, err := env.interpreter(h.Terminal[0], program)
	return append([]string{program}, h.Terminal[1:]...), err
}

// interpreter finds what runs a command's program, which is "" unless that is a script.
func (e environ) interpreter(command, program string) (string, error) {
	name := interpreterOf(program)
	if name == "" {
		return "", nil
	}
	path, found := e.find(name)
	if !found {
		return "", &NotReady{
			Reason: fmt.Sprintf("%s is run by %s, which was not found", command, name),
			Advice: fmt.Sprintf("Install %s, or add its folder to PATH.", filepath.Base(name)),
		}
	}
	return path, nil
}

func (h Harness) missing(env environ) *NotReady {
	problem := &NotReady{Reason: fmt.Sprintf("%s is not installed: %s was not found", h.Name, h.ACP[0]), Absent: true}
	problem.Advice, problem.Command = "Install it:", h.Install
	if len(h.Terminal) > 0 && h.Terminal[0] != h.ACP[0] && !h.Custom {
		if _, found := env.find(h.Terminal[0]); found {
			problem.Reason = fmt.Sprintf("%s is installed, but its ACP adapter, %s, is not", h.Name, h.ACP[0])
			problem.Advice, problem.Absent = "Its terminal route works already. Install the adapter:", false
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
