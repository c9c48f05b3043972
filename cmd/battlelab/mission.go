package main

import "github.com/spf13/cobra"

func missionCommand() *cobra.Command { return &cobra.Command{Use: "mission", Hidden: true} }
