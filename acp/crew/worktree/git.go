package worktree

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"battlelab/acp/session"
)

// ErrNoRepository is wrapped by the error for a directory that git does not keep.
var ErrNoRepository = errors.New("is not in a git repository")

// Of git's variables only these are inherited. The others can point it at another repository, index or program.
var inherited = []string{"GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL", "GIT_COMMITTER_NAME", "GIT_COMMITTER_EMAIL", "GIT_EXEC_PATH",
	"GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_SSH", "GIT_SSH_COMMAND", "GIT_LFS_SKIP_SMUDGE"}

// An agent can write hooks, and nobody has approved running them.
var settings = []string{"-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null", "-c", "core.splitIndex=false",
	"-c", "gc.auto=0", "-c", "maintenance.auto=false", "-c", "submodule.recurse=false"}

// git runs the program in one directory.
type git struct {
	sessions *session.Manager
	dir      string
	env      []string
	input    string
}

func gitIn(sessions *session.Manager, dir string) git {
	env := slices.DeleteFunc(slices.Clone(sessions.Env), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return strings.HasPrefix(name, "GIT_") && !slices.Contains(inherited, name)
	})
	return git{sessions: sessions, dir: dir, env: env}.with("LC_ALL=C", "GIT_LITERAL_PATHSPECS=1", "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0")
}

// checkoutOf is git at the top of the checkout that dir is in.
func checkoutOf(ctx context.Context, sessions *session.Manager, dir string) (git, error) {
	dir, err := session.Directory(dir)
	if err != nil {
		return git{}, err
	}
	top, err := gitIn(sessions, dir).line(ctx, "rev-parse", "--show-toplevel")
	if err != nil && strings.Contains(err.Error(), "not a git repository (or any") {
		err = fmt.Errorf("%s %w", sessions.Redactor.Text(sessions.Paths.Abbreviate(dir)), ErrNoRepository)
	}
	return gitIn(sessions, top), err
}

func (g git) with(env ...string) git {
	g.env = slices.Concat(g.env, env)
	return g
}

func (g git) fed(input string) git {
	g.input = input
	return g
}

// failure is git's own refusal.
type failure struct {
	status int
	said   string
}

func (f *failure) Error() string { return "git: " + f.said }

// saidNo reports whether git answered a question with no, as against failing to answer it.
func saidNo(err error) bool {
	f, ok := errors.AsType[*failure](err)
	return ok && f.status == 1
}

func (g git) run(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", slices.Concat([]string{"-C", g.dir}, settings, args)...)
	var stdout, stderr bytes.Buffer
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = g.env, strings.NewReader(g.input), &stdout, &stderr
	// With no terminal a filter cannot prompt over the workbench, and on SIGTERM git takes its locks away.
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setsid: true}, 2*time.Second
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	err := cmd.Run()
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		err = errors.New("git is not installed; install version 2.38 or later")
	case exited:
		said := strings.TrimPrefix(strings.TrimSpace(g.sessions.Redactor.Text(stderr.String())), "fatal: ")
		err = &failure{exit.ExitCode(), cmp.Or(said, exit.String())}
	}
	return stdout.String(), err
}

func (g git) line(ctx context.Context, args ...string) (string, error) {
	out, err := g.run(ctx, args...)
	return strings.TrimSuffix(out, "\n"), err
}

// list is for a command that was given -z.
func (g git) list(ctx context.Context, args ...string) ([]string, error) {
	out, err := g.run(ctx, args...)
	if out == "" {
		return nil, err
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00"), err
}

// commit resolves a name. It gives "" if there is no such commit.
func (g git) commit(ctx context.Context, name string) (string, error) {
	id, err := g.line(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", name+"^{commit}")
	if saidNo(err) {
		return "", nil
	}
	return id, err
}

const heads = "refs/heads/"

// branch is the one that is checked out, or "".
func (g git) branch(ctx context.Context) (string, error) {
	ref, err := g.line(ctx, "symbolic-ref", "--quiet", "HEAD")
	if saidNo(err) {
		return "", nil
	}
	return strings.TrimPrefix(ref, heads), err
}

// folder is where git keeps this checkout's own state.
func (g git) folder(ctx context.Context) (string, error) {
	return g.line(ctx, "rev-parse", "--absolute-git-dir")
}

// shown makes a name from outside safe to show, on one line.
func shown(sessions *session.Manager, name string) string {
	return strings.NewReplacer("\n", `\n`, "\t", `\t`).Replace(sessions.Revealed(name))
}

func allShown(sessions *session.Manager, names []string) (safe []string) {
	for _, name := range names {
		safe = append(safe, shown(sessions, name))
	}
	return safe
}

// some names the first few of a list.
func some(names []string) string {
	const most = 10
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
