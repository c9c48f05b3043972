package main

import (
	"os"

	"github.com/spf13/cobra"

	"battlelab/acp/control"
	"battlelab/acp/control/tools"
)

func toolsCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "tools",
		Short:  "Serve an agent the tools to delegate and spawn, over MCP",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			socket, token := os.Getenv(control.SocketVariable), os.Getenv(control.TokenVariable)
			if socket == "" || token == "" {
				return misused("the workbench has harnesses start this command; set delegation = true in a loadout")
			}
			if err := tools.Serve(cmd.Context(), os.Stdin, os.Stdout, socket, token, buildVersion()); err != nil && cmd.Context().Err() == nil {
				return failure{err}
			}
			return nil
		},
	}
}
