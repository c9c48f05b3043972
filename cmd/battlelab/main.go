// Command battlelab is a terminal workbench for running several coding agents.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"battlelab/redact"
)

// version is set by the linker for a release.
var version string

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

func rootCommand() *cobra.Command {
	root := workbenchCommand()
	root.AddCommand(runCommand(), sessionCommand(), doctorCommand(), redactCommand(), demoCommand())
	root.AddCommand(templateCommand(), varCommand(), libraryCommand(), logbookCommand(), suggestCommand())
	root.AddCommand(workflowCommand(), battleCommand(), missionCommand(), worktreeCommand(), toolsCommand())
	root.Version = buildVersion()
	root.SilenceErrors, root.SilenceUsage = true, true
	return root
}

// failure is an error from a command's own work. All others are cobra's, about how it was called.
type failure struct{ error }

// misuse is a wrong call that only the command itself can notice.
type misuse struct{ error }

func misused(format string, args ...any) error { return misuse{fmt.Errorf(format, args...)} }

// does makes a command's action from a function of the running program.
func does(action func(*app, *cobra.Command, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		a, err := newApp(os.Environ())
		if err == nil {
			err = action(a, cmd, args)
		}
		if _, wrongCall := errors.AsType[misuse](err); err == nil || wrongCall {
			return err
		}
		return failure{err}
	}
}

func main() {
	// Each of these must end the harnesses too, which are in sessions of their own. Ctrl+\ is SIGQUIT
	// before the terminal is raw, and SIGPIPE would kill us at a write to a reader that has left.
	ctx, _ := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	signal.Notify(make(chan os.Signal, 1), syscall.SIGQUIT, syscall.SIGPIPE)

	cmd, err := rootCommand().ExecuteContextC(ctx)
	if err == nil {
		return
	}
	// A registry that fails one save fails the next in the same words.
	lines := slices.Compact(strings.Split(redact.Clean(err.Error()), "\n"))
	fmt.Fprintln(os.Stderr, "battlelab:", strings.Join(lines, "\n"))
	if _, failed := errors.AsType[failure](err); failed {
		os.Exit(1)
	}
	fmt.Fprintf(os.Stderr, "See `%s --help`.\n", cmd.CommandPath())
	os.Exit(2)
}
