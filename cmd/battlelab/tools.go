package main

import "github.com/spf13/cobra"

func toolsCommand() *cobra.Command { return &cobra.Command{Use: "tools", Hidden: true} }
