package main

import "github.com/spf13/cobra"

func workflowCommand() *cobra.Command { return &cobra.Command{Use: "workflow", Hidden: true} }
