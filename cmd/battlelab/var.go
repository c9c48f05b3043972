package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"battlelab/store/library"
)

func varCommand() *cobra.Command {
	return group("var", "List, set and import the library's variables and secrets",
		withJSON(&cobra.Command{Use: "list", Short: "List the variables", Args: cobra.NoArgs, RunE: onLibrary(listVariables)}),
		withJSON(&cobra.Command{Use: "get NAME", Short: "Print a variable's value, but never a secret's", Args: cobra.ExactArgs(1), RunE: onLibrary(getVariable)}),
		&cobra.Command{Use: "migrate", Short: "Move an older variable store to version 4, with a backup", Args: cobra.NoArgs, RunE: onLibrary(migrateVariables)},
		varSetCommand(), varRemoveCommand(), varImportCommand())
}

// valueState says whether a variable has a value.
type valueState string

const (
	stateSet     valueState = "set"
	stateUnset   valueState = "unset"
	stateHidden  valueState = "hidden"
	stateReentry valueState = "needs re-entry"
)

// shownVariable is a variable as commands print it. Only a text variable that is set has a value.
type shownVariable struct {
	ID          string             `json:"id"`
	Name        string             `json:"name"`
	Kind        library.Kind       `json:"kind"`
	State       valueState         `json:"state"`
	Value       string             `json:"value,omitempty"`
	Definition  library.Definition `json:"definition"`
	UsedBy      []string           `json:"used_by"`
	Collections []string           `json:"collections"`
}

func (c *console) shown(v library.Variable) shownVariable {
	shown := shownVariable{ID: cmp.Or(v.ID, v.Name), Name: v.Name, Kind: v.Kind, State: stateSet, Value: v.Value, Definition: v.Definition}
	switch {
	case v.Unset:
		shown.State = stateUnset
	case c.snapshot.NeedsReentry(v):
		shown.State = stateReentry
	case v.Kind != library.KindText:
		shown.State = stateHidden
	}
	for _, t := range c.snapshot.UsedBy(v.Name) {
		shown.UsedBy = append(shown.UsedBy, t.ID)
	}
	for _, collection := range c.snapshot.Collections {
		if slices.Contains(collection.VariableIDs, v.ID) {
			shown.Collections = append(shown.Collections, collection.Name)
		}
	}
	return shown
}

func listVariables(c *console, _ []string) error {
	globals := c.snapshot.Globals()
	if err := c.checkReadable(c.paths.Variables, len(globals)); err != nil {
		return err
	}
	var variables []shownVariable
	rows := [][]string{{"NAME", "TYPE", "VALUE", "USED BY"}}
	for _, v := range globals {
		shown, form := c.shown(v), string(v.Definition.Type)
		if c.unmaskable != nil {
			shown.Value = ""
		}
		if v.Kind != library.KindText {
			form = string(v.Kind)
		}
		variables = append(variables, shown)
		rows = append(rows, []string{v.Name, form, cmp.Or(shown.Value, "("+string(shown.State)+")"), strings.Join(shown.UsedBy, ", ")})
	}
	switch {
	case c.asJSON:
		return cmp.Or(maskedJSON(c, variables), c.unmaskable)
	case len(globals) == 0:
		c.warn("there are no variables; make one with `battlelab var set` or `battlelab var import`")
		return c.unmaskable
	}
	return cmp.Or(c.printTable(rows), c.unmaskable)
}

func (c *console) findVariable(name string) (library.Variable, error) {
	v, found := c.snapshot.Variable(name)
	switch fault := c.faultIn(c.paths.Variables); {
	case found:
		return v, nil
	case fault != nil:
		return v, fmt.Errorf("no variable is named %q: %w", name, fault)
	}
	return v, fmt.Errorf("no variable is named %q; `battlelab var list` shows those there are", name)
}

func getVariable(c *console, args []string) error {
	v, err := c.findVariable(args[0])
	if err := cmp.Or(err, c.unmaskable); err != nil {
		return err
	}
	// A script that substitutes the output must not take a mask or nothing for the value.
	switch shown := c.shown(v); {
	case c.asJSON:
		return maskedJSON(c, shown)
	case v.Kind != library.KindText:
		return fmt.Errorf("%s is a secret (%s), which is never printed; `battlelab var set %[1]s --secret` replaces it", v.Name, shown.State)
	case v.Unset:
		return fmt.Errorf("%s is unset; give it a value with `battlelab var set %[1]s VALUE`", v.Name)
	}
	return c.printf("%s\n", v.Value)
}

func varRemoveCommand() *cobra.Command {
	var removing removal
	return removing.register(&cobra.Command{
		Use:   "rm NAME",
		Short: "Remove a variable that nothing uses",
		Args:  cobra.ExactArgs(1),
		RunE: onLibrary(func(c *console, args []string) error {
			v, err := c.findVariable(args[0])
			if err != nil {
				return err
			}
			c.warnOfUpgrade()
			if err := removing.check(c, v.Name); err != nil {
				return err
			}
			if err := c.library.DeleteVariable(v); err != nil {
				return err
			}
			return c.printf("removed %s\n", v.Name)
		}),
	})
}

func varImportCommand() *cobra.Command {
	var f importFlags
	return f.register(&cobra.Command{
		Use:   "import FILE",
		Short: "Import a .env file, or - for standard input",
		Long: `Import a .env file, or - for standard input. Names are lower-cased, and $ is never expanded.
An entry that looks like a credential is stored as a secret, or skipped if it is too short for one.`,
		Args: cobra.ExactArgs(1),
		RunE: onLibrary(func(c *console, args []string) error {
			text, err := c.readFile(args[0])
			if err != nil {
				return err
			}
			if fault := c.faultIn(c.paths.Variables); fault != nil {
				return fault
			}
			plan, err := f.importer(c).Variables(text, c.redactor)
			if err != nil {
				return fmt.Errorf("nothing was imported from %s: %w", args[0], err)
			}
			return f.carryOut(c, plan)
		}),
	})
}

func migrateVariables(c *console, _ []string) error {
	c.warnOfUpgrade()
	backup, err := c.library.Migrate()
	if err != nil {
		return err
	}
	if backup == "" {
		return c.printf("The variable store needs no upgrade.\n")
	}
	return c.printf("The variable store is now version 4. The old file is kept as %s\n", c.paths.Abbreviate(backup))
}
