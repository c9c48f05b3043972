package main

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

var update = flag.Bool("update", false, "write docs/reference.md afresh")

const referenceHead = "# Command reference\n\n" +
	"Every command and flag, made from their declarations by `go test ./cmd/battlelab -run Reference -update`.\n" +
	"[Commands](commands.md) explains them.\n"

func describeCommand(page *strings.Builder, cmd *cobra.Command) {
	if cmd.Runnable() {
		fmt.Fprintf(page, "\n## %s\n\n%s.\n", cmd.CommandPath(), cmd.Short)
		usage := cmd.UseLine() + "\n" + cmd.NonInheritedFlags().FlagUsages() + cmd.InheritedFlags().FlagUsages()
		fmt.Fprintf(page, "\n```\n%s```\n", usage)
	}
	for _, below := range cmd.Commands() {
		if below.IsAvailableCommand() {
			describeCommand(page, below)
		}
	}
}

func TestTheCommandReferenceIsCurrent(t *testing.T) {
	var page strings.Builder
	page.WriteString(referenceHead)
	describeCommand(&page, rootCommand())
	const path = "../../docs/reference.md"
	if *update {
		must(t, os.WriteFile(path, []byte(page.String()), 0o644))
	}
	if written, err := os.ReadFile(path); err != nil || string(written) != page.String() {
		t.Errorf("docs/reference.md is out of date (%v); run go test ./cmd/battlelab -run Reference -update", err)
	}
}
