package main

import "github.com/spf13/cobra"

func battleCommand() *cobra.Command { return &cobra.Command{Use: "battle", Hidden: true} }
