package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"battlelab/store/library/importer"
)

// importFlags are what every import takes.
type importFlags struct{ overwrite, dryRun bool }

func (f *importFlags) register(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVar(&f.overwrite, "overwrite", false, "replace what the library has under the same name")
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "say what would happen, and change nothing")
	return withJSON(cmd)
}

func (f *importFlags) importer(c *console) importer.Importer {
	return importer.Importer{Library: c.library, Snapshot: c.snapshot, Overwrite: f.overwrite}
}

// carryOut applies a plan, and prints a result for each item.
func (f *importFlags) carryOut(c *console, plan importer.Plan) error {
	if !f.dryRun {
		if plan.WritesVariables() {
			c.warnOfUpgrade()
		}
		plan.Apply()
	}
	if err := c.printPlan(plan, f.dryRun); err != nil {
		return err
	}
	if kept := plan.Count(importer.Kept); kept > 0 {
		c.warn(fmt.Sprintf("the library keeps its own version of %d; pass --overwrite to replace", kept))
	}
	if i := slices.IndexFunc(plan, func(item importer.Item) bool { return item.Outcome == importer.Failed }); i >= 0 {
		first := plan[i]
		return fmt.Errorf("%d of %d failed, starting with %s: %s", plan.Count(importer.Failed), len(plan), cmp.Or(first.Source, first.Name), first.Notes[0])
	}
	return nil
}

func (c *console) printPlan(plan importer.Plan, preview bool) error {
	if c.asJSON {
		return maskedJSON(c, plan)
	}
	intents := map[importer.Outcome]string{
		importer.Added: "would add", importer.Replaced: "would replace", importer.Kept: "would keep", importer.Skipped: "would skip",
	}
	var rows [][]string
	for _, item := range plan {
		verb, details := string(item.Outcome), item.Notes
		if preview && intents[item.Outcome] != "" {
			verb = intents[item.Outcome]
		}
		if item.Source != "" {
			details = append([]string{c.paths.Abbreviate(item.Source)}, details...)
		}
		rows = append(rows, []string{verb, string(item.Kind), item.Name, strings.Join(details, " · ")})
	}
	if len(rows) == 0 {
		c.warn("there is nothing in it to import")
	}
	return c.printTable(rows)
}
