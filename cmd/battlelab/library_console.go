package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"battlelab/store/library"
)

// console is a command at work on the library. All that it prints is cleaned and masked.
type console struct {
	*app
	ctx      context.Context
	snapshot *library.Snapshot
	asJSON   bool
	warned   bool
	terminal *term.Terminal
	// unmaskable is set when there may be secrets that the redactor does not know. No stored text is shown then.
	unmaskable error
}

// onConsole makes a command's action from a function of a console that has not read the library.
func onConsole(action func(*console, []string) error) func(*cobra.Command, []string) error {
	return does(func(a *app, cmd *cobra.Command, args []string) error {
		c := &console{app: a, ctx: cmd.Context(), unmaskable: a.learnSecrets()}
		c.asJSON, _ = cmd.Flags().GetBool("json") // false for a command without the flag
		return c.mask(action(c, args))
	})
}

// onLibrary is onConsole with the library read.
func onLibrary(action func(*console, []string) error) func(*cobra.Command, []string) error {
	return onConsole(func(c *console, args []string) (err error) {
		if c.snapshot, err = c.library.Load(); err != nil {
			return err
		}
		return action(c, args)
	})
}

// group is a command that only holds others.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		var names []string
		for _, sub := range cmd.Commands() {
			names = append(names, sub.Name())
		}
		return fmt.Errorf("give one of the commands %s", strings.Join(names, ", "))
	}}
	cmd.AddCommand(commands...)
	return cmd
}

func withJSON(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().Bool("json", false, "print JSON")
	return cmd
}

func (c *console) mask(err error) error {
	if err == nil {
		return nil
	}
	masked := errors.New(c.redactor.Text(err.Error()))
	if _, wrongCall := errors.AsType[misuse](err); wrongCall {
		return misuse{masked}
	}
	return masked
}

func (c *console) printf(format string, args ...any) error {
	_, err := io.WriteString(os.Stdout, c.redactor.Text(fmt.Sprintf(format, args...)))
	return err
}

func (c *console) warn(text string) { fmt.Fprintln(os.Stderr, "battlelab:", c.redactor.Text(text)) }

// maskedJSON masks each string before it is encoded, so that the result is still JSON.
func maskedJSON[T any](c *console, value T) error {
	mask := json.MarshalToFunc(func(encoder *jsontext.Encoder, text string) error {
		return encoder.WriteToken(jsontext.String(c.redactor.Text(text)))
	})
	data, err := json.Marshal(value, json.WithMarshalers(mask), jsontext.WithIndent("  "))
	if err == nil {
		_, err = fmt.Printf("%s\n", data)
	}
	return err
}

// printTable masks each cell whole before it cuts it to one line, which could split a secret.
func (c *console) printTable(rows [][]string) error {
	const widest = 60
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = strings.Join(strings.Fields(c.redactor.Text(cell)), " ")
			if characters := []rune(row[i]); len(characters) > widest && 0 < i && i < len(row)-1 {
				row[i] = string(characters[:widest-1]) + "…"
			}
		}
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	err := table.Flush()
	for line := range strings.Lines(text.String()) {
		err = errors.Join(err, c.printf("%s\n", strings.TrimRight(line, " \n")))
	}
	return err
}

// faultIn returns what is wrong with one of the library's files, or nil.
func (c *console) faultIn(path string) *library.FileError {
	for _, notice := range c.snapshot.Notices {
		if notice.Path == c.paths.Abbreviate(path) {
			return notice
		}
	}
	return nil
}

// checkReadable fails for a file that yields nothing, and warns of one that yields its good records.
func (c *console) checkReadable(path string, records int) error {
	fault := c.faultIn(path)
	switch {
	case fault == nil:
	case records == 0 && fault.Fault != library.Unfamiliar:
		return fault
	default:
		c.warn(fault.Error())
	}
	return nil
}

func (c *console) warnOfUpgrade() {
	if c.snapshot.NeedsUpgrade() && !c.warned {
		c.warned = true
		c.warn(library.UpgradeWarning)
	}
}

// removal asks on a terminal, where a slip of the hand is likely.
type removal struct{ yes bool }

func (r *removal) register(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().BoolVarP(&r.yes, "yes", "y", false, "do not ask, even on a terminal")
	return cmd
}

func (r *removal) check(c *console, name string) error {
	if r.yes || !onTerminal() || c.confirm(fmt.Sprintf("Remove %q?", name)) {
		return nil
	}
	return errors.New("nothing was removed")
}
