package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"battlelab/store/library"
)

// fillFlags give values to a template's fields.
type fillFlags struct{ set, setEnv []string }

func (f *fillFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.set, "set", nil, "fill a field of the template, as `FIELD=VALUE`")
	cmd.Flags().StringArrayVar(&f.setEnv, "set-env", nil, "fill a field, such as a secret, from the environment, as `FIELD=ENV_NAME`")
}

func isTypedOnce(field library.Field) bool {
	return field.Kind == library.KindSecret && field.Source != library.FromLibrary
}

// assemble fills a template, to be shown.
func (f *fillFlags) assemble(c *console, name string) (library.Template, library.Message, error) {
	t, values, err := f.gather(c, name, nil)
	if err != nil {
		return t, library.Message{}, err
	}
	message, err := c.snapshot.Assemble(t, values)
	return t, message, err
}

// gather finds a template and its fields' values. Once all else is in order, it calls ask for each
// typed-once field that no flag fills. With no ask, those get stand-ins.
func (f *fillFlags) gather(c *console, name string, ask func(library.Field) (string, error)) (t library.Template, values map[string]string, err error) {
	if t, err = c.snapshot.Find(name); err != nil {
		return t, nil, err
	}
	values, err = f.values(c, t)
	if err := cmp.Or(err, c.unmaskable); err != nil {
		return t, nil, err
	}
	missing := slices.DeleteFunc(slices.Clone(t.Fields), func(field library.Field) bool {
		_, given := values[field.Name]
		return given || !isTypedOnce(field)
	})
	for _, field := range missing {
		values[field.Name] = "a stand-in"
	}
	if _, err = c.snapshot.Assemble(t, values); err != nil || ask == nil {
		return t, values, err
	}
	for _, field := range missing {
		if values[field.Name], err = ask(field); err != nil {
			return t, nil, err
		}
	}
	return t, values, nil
}

// values quotes nothing that follows an = in its errors, where a secret may have been put by mistake.
func (f *fillFlags) values(c *console, t library.Template) (map[string]string, error) {
	values, fields := map[string]string{}, map[string]library.Field{}
	for _, field := range t.Fields {
		fields[field.Name] = field
	}
	stored := func(name string) error {
		return misused("the field %q takes the stored secret; change that with `battlelab var set %[1]s --secret`", name)
	}
	for _, setting := range f.set {
		name, value, ok := strings.Cut(setting, "=")
		switch {
		case !ok:
			return nil, misused("--set takes FIELD=VALUE, and one has no =")
		case isTypedOnce(fields[name]):
			return nil, misused("the field %q is a secret, which never travels in arguments; use --set-env %[1]s=ENV_NAME", name)
		case fields[name].Kind == library.KindSecret:
			return nil, stored(name)
		}
		values[name] = value
	}
	for _, setting := range f.setEnv {
		name, variable, ok := strings.Cut(setting, "=")
		value, isSet := os.LookupEnv(variable)
		switch {
		case !ok:
			return nil, misused("--set-env takes FIELD=ENV_NAME, and one has no =")
		case fields[name].Kind == library.KindSecret && !isTypedOnce(fields[name]):
			return nil, stored(name)
		case !isSet:
			return nil, fmt.Errorf("the environment variable for the field %q is not set; export it, and give its name without $", name)
		case isTypedOnce(fields[name]):
			c.redactor.Add(value)
			c.env = slices.DeleteFunc(c.env, func(entry string) bool { return strings.HasPrefix(entry, variable+"=") })
		}
		values[name] = value
	}
	return values, nil
}

func (c *console) askTypedOnce(field library.Field) (string, error) {
	if !onTerminal() {
		return "", fmt.Errorf("the field %q is a secret, and there is no terminal to ask on; use --set-env %[1]s=ENV_NAME", field.Name)
	}
	secret, err := c.readSecret(field.Label + " (hidden): ")
	return secret.Reveal(), err
}
