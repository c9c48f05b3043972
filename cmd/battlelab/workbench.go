package main

import (
	"context"
	"errors"
	"maps"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"battlelab/acp/session"
	"battlelab/store/config"
	"battlelab/tui"
	"battlelab/tui/keys"
)

func workbenchCommand() *cobra.Command {
	var launch launchFlags
	cmd := &cobra.Command{
		Use:   "battlelab [DIR]",
		Short: "A terminal workbench for running several coding agents",
		Args:  cobra.MaximumNArgs(1),
		RunE: does(func(a *app, cmd *cobra.Command, args []string) error {
			return a.workbench(cmd.Context(), append(args, ".")[0], launch, "")
		}),
	}
	launch.register(cmd)
	cmd.MarkFlagsMutuallyExclusive("harness", "loadout")
	return cmd
}

// workbench runs the screen until the user quits. label, if any, stays in the top bar.
func (a *app) workbench(ctx context.Context, dir string, launch launchFlags, label string) (err error) {
	if dir, err = session.Directory(dir); err != nil {
		return err
	}
	if !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stdout.Fd())) {
		return errors.New("the workbench needs a terminal; scripts can use `battlelab run`")
	}
	sessions, err := a.sessions()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, sessions.Close()) }()
	if err := rebindKeys(sessions.Settings); err != nil {
		return err
	}
	options := tui.Options{Sessions: sessions, Library: a.library, Dir: dir, Label: label}
	if launch.given() {
		spec, err := launch.spec(sessions, dir)
		if err != nil {
			return err
		}
		if options.First, err = sessions.Launch(spec); err != nil {
			return err
		}
	}
	// SIGINT is left to the screen, which knows to ignore it while an editor has the terminal.
	ctx, stop := signal.NotifyContext(context.WithoutCancel(ctx), syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	return tui.Run(ctx, os.Stdin, os.Stdout, options)
}

func rebindKeys(settings config.Settings) error {
	for _, id := range slices.Sorted(maps.Keys(settings.Keys)) {
		if err := keys.Rebind(id, settings.Keys[id]); err != nil {
			return settings.Mistake("keys."+id, err)
		}
	}
	return nil
}
