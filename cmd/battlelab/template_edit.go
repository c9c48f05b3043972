package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"battlelab/store"
	"battlelab/store/library"
	"battlelab/store/library/importer"
	"battlelab/tui/widget/editor"
)

type editFlags struct {
	draft     string
	overwrite bool
}

func templateEditCommand() *cobra.Command {
	var f editFlags
	cmd := &cobra.Command{
		Use:   "edit T",
		Short: "Edit a template in $VISUAL or $EDITOR, as Markdown with front matter",
		Long: `Edit a template in $VISUAL or $EDITOR, as Markdown with front matter.
If the save is refused, your draft is kept, and --draft opens it again.`,
		Args: cobra.ExactArgs(1),
		RunE: onLibrary(f.run),
	}
	cmd.Flags().StringVar(&f.draft, "draft", "", "go on from the draft `FILE` that a refused save left")
	cmd.Flags().BoolVar(&f.overwrite, "overwrite", false, "save even over a change made elsewhere")
	return cmd
}

func (f *editFlags) run(c *console, args []string) error {
	t, err := c.snapshot.Find(args[0])
	if err != nil {
		return err
	}
	original, err := importer.FormatDraft(t)
	if err != nil {
		return err
	}
	path := f.draft
	if path == "" {
		path, err = writeDraft(c.paths, t.ID, original)
	} else {
		_, err = os.Stat(path)
	}
	if err != nil {
		return err
	}
	err = f.editUntilSaved(c, t, path, original)
	if text, unread := store.ReadText(path, importer.MaxFile); err != nil && (unread != nil || text != original) {
		return fmt.Errorf("%w\nYour draft is kept. To go on: battlelab template edit %s --draft %s", err, t.ID, path)
	}
	if filepath.Dir(path) == draftsFolder(c.paths) { // any other file is the user's own
		_ = os.Remove(path)
	}
	return err
}

// draftsFolder outlives a restart, unlike the temporary one.
func draftsFolder(paths store.Paths) string { return filepath.Join(paths.State, "drafts") }

func writeDraft(paths store.Paths, id, text string) (string, error) {
	if err := os.MkdirAll(draftsFolder(paths), 0o700); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(draftsFolder(paths), id+"-*.md")
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(text)
	return file.Name(), errors.Join(err, file.Close())
}

func (f *editFlags) editUntilSaved(c *console, t library.Template, path, original string) error {
	for {
		if err := runEditor(path); err != nil {
			return err
		}
		c.ctx = context.WithoutCancel(c.ctx) // a Ctrl+C within the editor was the editor's
		text, err := store.ReadText(path, importer.MaxFile)
		switch {
		case err != nil:
			return err
		case text == original:
			return c.printf("unchanged %s\n", t.ID)
		}
		if err = f.save(c, t, text); err == nil {
			return c.printf("saved %s\n", t.ID)
		}
		if errors.Is(err, library.ErrGone) {
			return fmt.Errorf("%w; `battlelab template import` takes the draft as a new one", err)
		}
		if changedElsewhere(err) {
			return fmt.Errorf("%w; --overwrite saves yours over theirs", err)
		}
		if !onTerminal() {
			return err
		}
		if c.warn(err.Error()); !c.confirm("Edit it again?") {
			return errors.New("the template was not saved")
		}
	}
}

func (f *editFlags) save(c *console, t library.Template, draft string) error {
	t, err := importer.ParseDraft(t, draft)
	if err := cmp.Or(err, c.resolveImages(t.Images)); err != nil {
		return err
	}
	_, err = c.library.SaveTemplate(t)
	if changedElsewhere(err) && (f.overwrite || c.confirm("Changed elsewhere. Overwrite with yours?")) {
		_, err = c.library.OverwriteTemplate(t)
	}
	if err == nil {
		c.warnOfUndeclared(t)
	}
	return err
}

func changedElsewhere(err error) bool {
	return errors.Is(err, library.ErrConflict) || errors.Is(err, library.ErrGone)
}

func runEditor(path string) error {
	command, program := editor.Command(path)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := command.Run(); err != nil {
		return fmt.Errorf("the editor %q failed (%w), so nothing was saved; check $VISUAL and $EDITOR", program, err)
	}
	return nil
}
