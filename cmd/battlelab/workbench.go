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

	"battlelab/acp/assist"
	"battlelab/acp/control"
	"battlelab/acp/crew"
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
	cmd.Flags().BoolVar(&launch.latest, "continue", false, "open the project's latest session")
	cmd.MarkFlagsMutuallyExclusive("harness", "loadout", "continue")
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
	a.socket = control.NewSocket(a.paths)
	sessions, err := a.sessions()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, sessions.Close()) }()
	if err := rebindKeys(sessions.Settings); err != nil {
		return err
	}
	assistant := assist.New(sessions)
	drivers := crew.New(assistant)
	defer drivers.Close()
	server := control.Serve(sessions, a.library, drivers.Delegates)
	defer server.Close()
	sessions.Servers = server.Servers
	options := tui.Options{Sessions: sessions, Approvals: server.Approvals, Library: a.library, Assistant: assistant, Crew: drivers, Dir: dir, Label: label}
	if options.First, err = launch.first(sessions, dir); err != nil {
		return err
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

// first is the session that the workbench opens on, or nil if the flags name none.
func (f *launchFlags) first(sessions *session.Manager, dir string) (*session.Session, error) {
	if f.terminal && f.harness == "" && f.loadout == "" {
		return nil, misused("--terminal needs --harness or --loadout")
	}
	if f.latest {
		latest, err := sessions.Latest(dir)
		if err != nil {
			return nil, err
		}
		return sessions.Open(latest.ID)
	}
	if f.harness == "" && f.loadout == "" {
		return nil, nil
	}
	spec, err := f.spec(sessions, dir)
	if err != nil {
		return nil, err
	}
	return sessions.Launch(spec)
}
