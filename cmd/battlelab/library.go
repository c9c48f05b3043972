package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"battlelab/store/library/bundle"
	"battlelab/store/library/importer"
	"battlelab/vault"
)

func libraryCommand() *cobra.Command {
	return group("library", "Move the whole library to another machine", libraryExportCommand(), libraryImportCommand())
}

type exportFlags struct{ withSecrets, overwrite bool }

func libraryExportCommand() *cobra.Command {
	var f exportFlags
	cmd := &cobra.Command{
		Use:   "export FILE",
		Short: "Write the templates, images, variables and collections to one portable file",
		Args:  cobra.ExactArgs(1),
		RunE:  onLibrary(f.run),
	}
	cmd.Flags().BoolVar(&f.withSecrets, "with-secrets", false, "add the secrets, sealed under a passphrase from a hidden prompt or standard input")
	cmd.Flags().BoolVar(&f.overwrite, "overwrite", false, "replace FILE if it exists")
	return withJSON(cmd)
}

func (f *exportFlags) run(c *console, args []string) error {
	path := args[0]
	if err := cmp.Or(c.unmaskable, f.checkTarget(path),
		c.checkReadable(c.paths.Templates, len(c.snapshot.Templates)),
		c.checkReadable(c.paths.Variables, len(c.snapshot.Variables)),
	); err != nil {
		return err
	}
	exporter := bundle.Exporter{Library: c.library, Snapshot: c.snapshot, Redactor: c.redactor}
	if f.withSecrets {
		passphrase, err := c.newPassphrase()
		if err != nil {
			return err
		}
		exporter.Passphrase = &passphrase
	}
	summary, err := writeExport(exporter, path)
	if err != nil {
		return fmt.Errorf("cannot export to %s: %w", path, err)
	}
	if c.asJSON {
		return maskedJSON(c, summary)
	}
	for _, note := range summary.Notes {
		c.warn(note)
	}
	return c.printf("Exported to %s. Templates: %d, images: %d, variables: %d, sealed secrets: %d, collections: %d.\n",
		path, summary.Templates, summary.Images, summary.Variables, summary.Secrets, summary.Collections)
}

func (f *exportFlags) checkTarget(path string) error {
	switch info, err := os.Lstat(path); {
	case err != nil:
		return nil // writing says more
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file; give the name of a file to write", path)
	case !f.overwrite:
		return fmt.Errorf("%s exists; choose another name, or pass --overwrite", path)
	}
	return nil
}

// writeExport leaves either a whole 0600 file at path, or what was there before.
func writeExport(exporter bundle.Exporter, path string) (bundle.Summary, error) {
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*.tmp")
	if err != nil {
		return bundle.Summary{}, fmt.Errorf("%w; check its folder", errors.Unwrap(err))
	}
	defer os.Remove(file.Name())
	summary, err := exporter.Export(file)
	if err := cmp.Or(err, file.Sync(), file.Close()); err != nil {
		return summary, err
	}
	return summary, os.Rename(file.Name(), path)
}

// readPassphrase does not tell the redactor, or an export would mask the words of a template that match.
func (c *console) readPassphrase(prompt string) (vault.Secret, error) {
	value, err := c.readValue(c.askHidden, prompt)
	if err == nil && value == "" {
		err = errors.New("no passphrase was given; type it at the prompt, or pipe it to standard input")
	}
	return vault.NewSecret(value), err
}

func (c *console) newPassphrase() (vault.Secret, error) {
	passphrase, err := c.readPassphrase("Passphrase for the secrets: ")
	if err != nil || !onTerminal() {
		return passphrase, err
	}
	again, err := c.readPassphrase("The same again: ")
	if err == nil && again.Reveal() != passphrase.Reveal() {
		err = errors.New("the passphrases differ, so nothing was written; try again")
	}
	return passphrase, err
}

type libraryImportFlags struct {
	importFlags
	yes, withoutSecrets bool
}

func libraryImportCommand() *cobra.Command {
	var f libraryImportFlags
	cmd := &cobra.Command{
		Use:   "import FILE",
		Short: "Preview an exported library, and bring it in",
		Long: `Preview an exported library, ask, and bring it in. What you have under the same name stays, unless --overwrite is given.
The passphrase for sealed secrets comes from a hidden prompt or standard input.`,
		Args: cobra.ExactArgs(1),
		RunE: onLibrary(f.run),
	}
	cmd.Flags().BoolVarP(&f.yes, "yes", "y", false, "import without asking")
	cmd.Flags().BoolVar(&f.withoutSecrets, "without-secrets", false, "leave the sealed secrets out, which needs no passphrase")
	return f.register(cmd)
}

func (f *libraryImportFlags) run(c *console, args []string) error {
	exported, err := bundle.Open(args[0])
	if err != nil {
		return err
	}
	defer exported.Close()
	if exported.Sealed() && !f.withoutSecrets {
		passphrase, err := c.readPassphrase("Passphrase: ")
		if err == nil {
			err = exported.Unlock(passphrase)
		}
		if err != nil {
			return fmt.Errorf("%w; --without-secrets imports the rest", err)
		}
	}
	plan := exported.Plan(f.importer(c))
	if f.yes || f.dryRun || plan.Count(importer.Added, importer.Replaced) == 0 {
		return f.carryOut(c, plan)
	}
	if err := c.printPlan(plan, true); err != nil {
		return err
	}
	if plan.WritesVariables() {
		c.warnOfUpgrade()
	}
	if !c.confirm("Import these?") {
		return errors.New("nothing was imported; answer y, or pass --yes")
	}
	return f.carryOut(c, plan)
}
