package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"battlelab/acp/harness"
	"battlelab/acp/session"
	"battlelab/store/config"
)

func doctorCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the settings, loadouts, kits, workflows and each harness, and say what to install or sign in to",
		Args:  cobra.NoArgs,
		RunE: does(func(a *app, cmd *cobra.Command, _ []string) error {
			sessions, err := a.sessions()
			if err != nil {
				return err
			}
			if err := errors.Join(rebindKeys(sessions.Settings), unmaskable(sessions.SecretsProblem())); err != nil {
				return err
			}
			findings := append(examine(cmd.Context(), sessions), examineLoadouts(sessions)...)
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
	// setting is set for a loadout, the kits or a workflow, as against a harness.
	setting bool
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

// examineLoadouts tries each loadout as far as that takes no process, for the current directory, and reads every kit and workflow.
func examineLoadouts(sessions *session.Manager) (findings []finding) {
	note := func(id, name, summary string, err error) {
		f := finding{ID: sessions.Redactor.Text(id), Name: name, Ready: err == nil, summary: sessions.Redactor.Text(summary), setting: true}
		if err != nil {
			f.Problem = sessions.Redactor.Text(err.Error())
			f.summary = f.Problem
		}
		findings = append(findings, f)
	}
	for _, name := range slices.Sorted(maps.Keys(sessions.Settings.Loadout)) {
		spec := session.SpecOf(name, sessions.Settings.Loadout[name])
		spec.Dir = "."
		described, err := sessions.Describe(spec)
		summary := "Launches " + spec.Harness
		if len(spec.Kits) > 0 {
			summary += " with " + strings.Join(spec.Kits, ", ")
		}
		note("loadout "+name, name, strings.Join(append([]string{summary + "."}, described.Warnings...), "\n"), err)
	}
	if _, err := config.Kits(sessions.Paths); err != nil {
		note("kits", "Kits", "", err)
	}
	workflows, err := config.Workflows(sessions.Paths)
	if err != nil {
		note("workflows", "Workflows", "", err)
	}
	for _, w := range workflows {
		if !w.BuiltIn {
			note("workflow "+w.Name, sessions.Redactor.Text(w.Name), "Its file has no mistakes.", w.Problem)
		}
	}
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
			mark, anyReady = "✓", anyReady || !f.setting
		}
		if f.Tested == "" && !f.setting {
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
