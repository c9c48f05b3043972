package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"battlelab/redact"
	"battlelab/store/library"
)

type setFlags struct {
	secret, unset, required                            bool
	valueType, label, help, pattern, fallback, example string
	choices                                            []string

	given func(flag string) bool
}

var definitionFlags = []string{"type", "label", "help-text", "required", "choice", "pattern", "default", "example"}

var valueTypes = map[string]library.ValueType{
	"text": library.TypeText, "url": library.TypeURL, "path": library.TypePath,
	"choice": library.TypeEnum, "enum": library.TypeEnum,
	"integer": library.TypeInt, "int": library.TypeInt,
	"boolean": library.TypeBool, "bool": library.TypeBool,
}

func varSetCommand() *cobra.Command {
	var f setFlags
	cmd := &cobra.Command{
		Use:   "set NAME [VALUE]",
		Short: "Create or change a variable or a secret",
		Long: `Create or change a variable or a secret. What no flag names stays as it is.

With no VALUE it is read from a prompt or standard input, unless the flags only define the variable.
A secret is never taken from the arguments. The agent receives its plain value and, running as you, can read the key file.`,
		Example: `  battlelab var set staging_url https://staging.example.com --type url
  battlelab var set region eu --choice eu --choice us
  pass show deploy | battlelab var set deploy_token --secret`,
		Args: cobra.RangeArgs(1, 2),
		RunE: onLibrary(f.run),
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.secret, "secret", false, "store it encrypted, from a hidden prompt or standard input")
	flags.BoolVar(&f.unset, "unset", false, "remove the value, and keep the definition")
	flags.StringVar(&f.valueType, "type", "", "text, url, path, choice, integer or boolean")
	flags.StringVar(&f.label, "label", "", "what forms call it")
	flags.StringVar(&f.help, "help-text", "", "a line that explains it")
	flags.BoolVar(&f.required, "required", false, "mark it as required")
	flags.StringArrayVar(&f.choices, "choice", nil, "allow this `VALUE`, which makes the type choice")
	flags.StringVar(&f.pattern, "pattern", "", "what a text or path must match, such as '^[a-z]{2,8}$'")
	flags.StringVar(&f.fallback, "default", "", "a value to suggest to whoever edits it")
	flags.StringVar(&f.example, "example", "", "an example of a value")
	f.given = flags.Changed
	// The parser's own error would quote the argument, which may be a secret.
	cmd.SetFlagErrorFunc(func(*cobra.Command, error) error {
		return errors.New("a flag is unknown or has a wrong value; put -- before a VALUE that starts with -")
	})
	return cmd
}

func (f *setFlags) run(c *console, args []string) error {
	old, exists := c.snapshot.Variable(args[0])
	edit := library.VariableEdit{Name: args[0], Kind: library.KindText, Unset: f.unset}
	if exists {
		edit.Kind, edit.Revision, edit.Definition = old.Kind, &old.UpdatedAt, old.Definition
	} else if f.secret {
		edit.Kind = library.KindSecret
	}
	switch fault := c.faultIn(c.paths.Variables); {
	case len(args) > 1 && (f.secret || edit.Kind != library.KindText):
		return misused("a secret never travels in arguments, where history and other programs see it; leave VALUE out, and type it or pipe it in")
	case len(args) > 1 && f.unset:
		return misused("give VALUE or --unset, not both")
	case f.given("type") && valueTypes[f.valueType] == "":
		return misused("--type takes text, url, path, choice, integer or boolean")
	case library.CheckName(edit.Name) != nil:
		return library.CheckName(edit.Name)
	case f.secret && edit.Kind == library.KindText:
		return fmt.Errorf("%s is a text variable, and a kind cannot change; remove it with `battlelab var rm %[1]s` first", edit.Name)
	case fault != nil:
		return fault
	}
	f.define(&edit.Definition)
	c.warnOfUpgrade()
	if err := f.takeValue(c, &edit, args[1:], exists && !old.Unset); err != nil {
		return err
	}
	if _, err := c.library.SaveVariable(edit); err != nil {
		return err
	}
	if edit.Value != nil && redact.IsCredential(edit.Name, *edit.Value) {
		c.warn(edit.Name + " looks like a credential, but is stored as plain text; if it is one, remove it and set it with --secret")
	}
	if edit.Secret != nil {
		defer c.hintAtErasing()
	}
	return c.printf("saved %s\n", edit.Name)
}

func (f *setFlags) takeValue(c *console, edit *library.VariableEdit, value []string, hasValue bool) error {
	switch {
	case len(value) > 0:
		edit.Value = &value[0]
	case f.unset, !f.secret && slices.ContainsFunc(definitionFlags, f.given):
	case edit.Kind == library.KindText:
		text, err := c.readValue(c.ask, edit.Name+": ")
		if edit.Value = &text; err == nil && text == "" {
			err = errors.New("no value was given; give VALUE, or pass --unset for none")
		}
		return err
	default:
		return takeSecret(c, edit, hasValue)
	}
	return nil
}

func takeSecret(c *console, edit *library.VariableEdit, hasValue bool) error {
	prompt := edit.Name + " (hidden): "
	if hasValue {
		prompt = edit.Name + " (hidden; blank keeps it): "
	}
	switch secret, err := c.readSecret(prompt); {
	case err != nil:
		return err
	case secret.Reveal() != "":
		edit.Secret = &secret
	case !hasValue || !onTerminal(): // an empty pipe is a command that failed
		return errors.New("no secret was given, so nothing changed; type it at the prompt, or pipe it to standard input")
	}
	return nil
}

func (f *setFlags) define(d *library.Definition) {
	wanted := valueTypes[f.valueType]
	if wanted == "" && f.given("choice") {
		wanted = library.TypeEnum
	}
	if wanted != "" && wanted != d.Type { // the rest was made for the old type
		*d = library.Definition{Type: wanted, Label: d.Label, Help: d.Help, Required: d.Required}
	}
	literal := func(text string) *library.Literal {
		if text == "" {
			return nil
		}
		return &library.Literal{Text: text}
	}
	replaceIf(f.given("label"), &d.Label, f.label)
	replaceIf(f.given("help-text"), &d.Help, f.help)
	replaceIf(f.given("required"), &d.Required, f.required)
	replaceIf(f.given("choice"), &d.Choices, f.choices)
	replaceIf(f.given("pattern"), &d.Pattern, f.pattern)
	replaceIf(f.given("default"), &d.Default, literal(f.fallback))
	replaceIf(f.given("example"), &d.Example, literal(f.example))
}

func replaceIf[T any](given bool, target *T, value T) {
	if given {
		*target = value
	}
}
