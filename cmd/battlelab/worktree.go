package main

import "github.com/spf13/cobra"

func worktreeCommand() *cobra.Command { return &cobra.Command{Use: "worktree", Hidden: true} }
