package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"battlelab/store"
	"battlelab/store/library"
	"battlelab/store/library/importer"
	"battlelab/store/transcript"
)

func templateCommand() *cobra.Command {
	return group("template", "List, fill, write and import templates",
		withJSON(&cobra.Command{Use: "list", Short: "List the templates, the last sent first", Args: cobra.NoArgs, RunE: onLibrary(listTemplates)}),
		withJSON(&cobra.Command{Use: "show T", Short: "Print a template, by id or name", Args: cobra.ExactArgs(1), RunE: onLibrary(showTemplate)}),
		templateRenderCommand(), templateAddCommand(), templateEditCommand(), templateRemoveCommand(), templateImportCommand())
}

func listTemplates(c *console, _ []string) error {
	templates := c.snapshot.Templates
	if err := cmp.Or(c.checkReadable(c.paths.Templates, len(templates)), c.unmaskable); err != nil {
		return err
	}
	if c.asJSON {
		return maskedJSON(c, templates)
	}
	if len(templates) == 0 {
		c.warn("there are no templates; make one with `battlelab template add` or `battlelab template import`")
		return nil
	}
	rows := [][]string{{"ID", "NAME", "TAGS", "DESCRIPTION"}}
	for _, t := range templates {
		rows = append(rows, []string{t.ID, t.Name, strings.Join(t.Tags, ", "), t.Description})
	}
	return c.printTable(rows)
}

func showTemplate(c *console, args []string) error {
	t, err := c.snapshot.Find(args[0])
	if err := cmp.Or(err, c.unmaskable); err != nil {
		return err
	}
	if c.asJSON {
		return maskedJSON(c, t)
	}
	// Before YAML quotes it, which could hide a secret from the redactor.
	text, err := importer.FormatDraft(importer.Masked(t, c.redactor.Mask))
	if err != nil {
		return err
	}
	return c.printf("%s", text)
}

// rendered is what template render prints as JSON.
type rendered struct {
	ID     string             `json:"id"`
	Name   string             `json:"name"`
	Text   string             `json:"text"`
	Images []transcript.Image `json:"images"`
}

func templateRenderCommand() *cobra.Command {
	var fill fillFlags
	cmd := &cobra.Command{
		Use:     "render T",
		Short:   "Print the message that a template would send, with its secrets masked",
		Example: "  battlelab template render review --set pr=42",
		Args:    cobra.ExactArgs(1),
		RunE: onLibrary(func(c *console, args []string) error {
			t, message, err := fill.assemble(c, args[0])
			if err != nil {
				return err
			}
			c.warnOfUndeclared(t)
			if c.asJSON {
				return maskedJSON(c, rendered{ID: t.ID, Name: t.Name, Text: message.Text, Images: message.Images})
			}
			return c.printf("%s\n", message.Text)
		}),
	}
	fill.register(cmd)
	return withJSON(cmd)
}

func (c *console) warnOfUndeclared(t library.Template) {
	for _, name := range t.Undeclared() {
		c.warn(fmt.Sprintf("{{%s}} is not among the template's fields, so it is sent as written", name))
	}
}

type addFlags struct {
	importFlags
	name, description string
	tags, images      []string
}

func templateAddCommand() *cobra.Command {
	var f addFlags
	cmd := &cobra.Command{
		Use:   "add --name NAME FILE",
		Short: "Save a file, or - for standard input, as a template",
		Long: `Save a file, or - for standard input, as a template.
Each {{slot}} becomes a required field, or a library field where a variable has its name.`,
		Example: `  echo 'Review pull request {{pr}}.' | battlelab template add --name Review --tag code -`,
		Args:    cobra.ExactArgs(1),
		RunE:    onLibrary(f.run),
	}
	flags := cmd.Flags()
	flags.StringVar(&f.name, "name", "", "the template's name")
	flags.StringVar(&f.description, "description", "", "one line about it")
	flags.StringArrayVar(&f.tags, "tag", nil, "give it a `TAG`")
	flags.StringArrayVar(&f.images, "image", nil, "copy in an image `FILE`")
	flags.BoolVar(&f.overwrite, "overwrite", false, "replace the template of that name")
	cmd.MarkFlagsOneRequired("name")
	return withJSON(cmd)
}

// readFile takes - for standard input.
func (c *console) readFile(path string) (string, error) {
	if path == "-" {
		return c.readInput(importer.MaxFile)
	}
	return store.ReadText(path, importer.MaxFile)
}

func (f *addFlags) run(c *console, args []string) error {
	text, err := c.readFile(args[0])
	if err != nil {
		return err
	}
	prompt, err := importer.ParsePrompt(text, args[0], importer.Plain)
	if err != nil {
		return fmt.Errorf("cannot add %s: %w", args[0], err)
	}
	prompt.Name, prompt.Description = f.name, cmp.Or(f.description, prompt.Description)
	prompt.Tag(f.tags...)
	for _, path := range f.images {
		prompt.Images = append(prompt.Images, transcript.Image{Path: path})
	}
	if err := c.resolveImages(prompt.Images); err != nil {
		return err
	}
	plan := importer.Plan{f.importer(c).Prompt(prompt)}
	plan.Apply()
	switch item := plan[0]; {
	case item.Outcome == importer.Kept:
		return fmt.Errorf("another template is named %q; choose another name, or pass --overwrite", f.name)
	case item.Outcome == importer.Failed, item.Outcome == importer.Skipped:
		return errors.New(item.Notes[0])
	case c.asJSON:
		return maskedJSON(c, item)
	default:
		return c.printf("%s\n", strings.Join(append([]string{string(item.Outcome) + " " + item.ID}, item.Notes...), " · "))
	}
}

// resolveImages makes absolute the paths that a person typed.
func (c *console) resolveImages(images []transcript.Image) error {
	dir, err := os.Getwd()
	for i := range images {
		images[i].Path = c.paths.Expand(images[i].Path, dir)
	}
	return err
}

func templateRemoveCommand() *cobra.Command {
	var removing removal
	return removing.register(&cobra.Command{
		Use:   "rm T",
		Short: "Remove a template",
		Args:  cobra.ExactArgs(1),
		RunE: onLibrary(func(c *console, args []string) error {
			t, err := c.snapshot.Find(args[0])
			if err != nil {
				return err
			}
			if err := removing.check(c, t.Name); err != nil {
				return err
			}
			if err := c.library.DeleteTemplate(t); err != nil {
				return err
			}
			return c.printf("removed %s\n", t.ID)
		}),
	})
}

func templateImportCommand() *cobra.Command {
	var f importFlags
	var tags []string
	dialect := importer.Auto
	cmd := &cobra.Command{
		Use:   "import PATH...",
		Short: "Import Markdown or text files and folders, Claude Code commands and Codex prompts",
		Long: `Import Markdown or text files and folders, Claude Code commands and Codex prompts.
$ARGUMENTS, $1, Codex's $NAMED and each {{slot}} become fields. Prices and shell variables stay as written.`,
		Example: "  battlelab template import ~/.claude/commands ~/.codex/prompts",
		Args:    cobra.MinimumNArgs(1),
		RunE: onLibrary(func(c *console, paths []string) error {
			plan, err := f.importer(c).Templates(paths, dialect, tags)
			if err != nil {
				return err
			}
			return f.carryOut(c, plan)
		}),
	}
	cmd.Flags().Var(&dialect, "as", "whose placeholders the files hold: claude, codex, or plain for none")
	cmd.Flags().StringArrayVar(&tags, "tag", nil, "give each a `TAG`")
	return f.register(cmd)
}
