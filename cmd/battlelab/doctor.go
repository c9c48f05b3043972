package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"battlelab/acp/harness"
	"battlelab/acp/session"
)

func doctorCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the settings and each harness, and say what to install or sign in to",
		Args:  cobra.NoArgs,
		RunE: does(func(a *app, cmd *cobra.Command, _ []string) error {
			sessions, err := a.sessions()
			if err != nil {
				return err
			}
			if err := errors.Join(rebindKeys(sessions.Settings), unmaskable(sessions.SecretsProblem())); err != nil {
				return err
			}
			findings := examine(cmd.Context(), sessions)
			if asJSON {
				return printJSON(cmd.OutOrStdout(), findings)
			}
			return printFindings(cmd.OutOrStdout(), findings)
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a JSON array")
	return cmd
}

type finding struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Ready   bool   `json:"ready"`
	Tested  string `json:"tested_at,omitempty"`
	Version string `json:"version,omitempty"`
	Mode    string `json:"mode,omitempty"`
	Unasked bool   `json:"acts_without_asking,omitempty"`
	Problem string `json:"problem,omitempty"`
	Command string `json:"command,omitempty"`

	summary string
	minor   bool
}

func examine(ctx context.Context, sessions *session.Manager) []finding {
	findings := make([]finding, len(sessions.Catalog))
	var checks sync.WaitGroup
	for i, h := range sessions.Catalog {
		checks.Go(func() {
			report, err := sessions.Check(ctx, h)
			f := finding{ID: h.ID, Name: h.Name, Tested: h.Tested, Ready: err == nil, summary: report.String()}
			f.Version, f.Mode, f.Unasked = report.Version, report.Mode, report.Unasked
			if err != nil {
				f.Problem, f.summary = err.Error(), err.Error()
			}
			if problem, ok := errors.AsType[*harness.NotReady](err); ok {
				f.Command, f.minor = problem.Command, problem.Absent && h.Tested == "" && !h.Custom
			}
			findings[i] = f
		})
	}
	checks.Wait()
	return findings
}

func printFindings(out io.Writer, findings []finding) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	var absent []string
	anyReady := false
	for _, f := range findings {
		if f.minor {
			absent = append(absent, f.ID)
			continue
		}
		mark := "✗"
		if f.Ready {
			mark, anyReady = "✓", true
		}
		if f.Tested == "" {
			f.ID += " (untested)"
		}
		fmt.Fprintf(table, "%s %s\t%s\n", mark, f.ID, strings.ReplaceAll(f.summary, "\n", "\n\t"))
	}
	if len(absent) > 0 {
		fmt.Fprintf(table, "\nAlso known, untested and not installed: %s.\n", strings.Join(absent, ", "))
	}
	if !anyReady {
		fmt.Fprintln(table, "\nNo harness is ready. `battlelab demo` needs none.")
	}
	return table.Flush()
}
