package main

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"battlelab/acp/demo"
	"battlelab/store"
)

func demoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Try the workbench with a scripted agent, in a home that is thrown away afterwards",
		Args:  cobra.NoArgs,
		RunE:  does(runDemo),
	}
	cmd.AddCommand(demoAgentCommand())
	return cmd
}

func runDemo(_ *app, cmd *cobra.Command, _ []string) (err error) {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	home, err := os.MkdirTemp("", "battlelab-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(home)) }()
	paths, err := store.Under(home)
	if err != nil {
		return err
	}
	project, err := demo.Seed(paths)
	if err != nil {
		return err
	}
	settings := fmt.Sprintf("[harness.demo]\nname = \"Scripted agent\"\nacp = [%q, \"demo\", \"agent\", \"--home\", %q]\n", self, home) + demoLoadouts
	if err := os.WriteFile(paths.Settings, []byte(settings), 0o600); err != nil {
		return err
	}
	// With no PATH, no real harness can be started in a home that is about to be deleted.
	a := appAt(paths, []string{"HOME=" + home, "GIT_CONFIG_NOSYSTEM=1"})
	if err := a.readyBattle(cmd.Context(), project); err != nil {
		return err
	}
	return a.workbench(cmd.Context(), project, launchFlags{harness: "demo"}, "demo: scripted, nothing is kept")
}

func demoAgentCommand() *cobra.Command {
	var options demo.Options
	cmd := &cobra.Command{
		Use:    "agent",
		Short:  "Be the scripted agent, speaking ACP on standard input and output",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return demo.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), options)
		},
	}
	cmd.Flags().DurationVar(&options.Pace, "pace", 25*time.Millisecond, "the pause between two pieces of output")
	cmd.Flags().StringVar(&options.Home, "home", "", "the throw-away folder in whose worktrees it may change files")
	return cmd
}
