package settings

import (
	"errors"
	"maps"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/config"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/form"
)

// entriesOf is a field's input for a map, in the order of its names. open gets "" for a new entry.
func entriesOf[V any](entries map[string]V, add string, option func(name string) form.Option, open func(name string)) *form.Entries {
	names := func() []string { return slices.Sorted(maps.Keys(entries)) }
	return &form.Entries{
		Add: add,
		List: func() (options []form.Option) {
			for _, name := range names() {
				options = append(options, option(name))
			}
			return options
		},
		Open:   func(i int) { open(append(names(), "")[i]) },
		Remove: func(i int) { delete(entries, names()[i]) },
	}
}

func copyOf[M ~map[string]V, V any](m M) M {
	copied := M{}
	maps.Copy(copied, m)
	return copied
}

// envField edits env in place. noun is "variable" or "header".
func (r *roster) envField(label, noun string, env config.Env) *form.Field {
	option := func(name string) form.Option {
		if secret := env[name].Secret; secret != "" {
			return form.Option{Label: r.show(name), Note: "secret: " + r.secretLabel(secret)}
		}
		return form.Option{Label: r.show(name + " = " + env[name].Text)}
	}
	return &form.Field{Label: label, Input: entriesOf(env, "Add a "+noun, option, func(name string) { r.editVariable(noun, env, name) })}
}

func (r *roster) secretLabel(name string) string {
	if !slices.Contains(r.secrets, name) {
		return r.line(name) + " (not stored)"
	}
	return r.line(name)
}

func (r *roster) editVariable(noun string, env config.Env, was string) {
	d, stored := r.newDraft(titleOf(noun, was, was == ""), "the "+noun), env[was]
	name, plain, secret := r.newLine("Name", was), r.newLine("Value", stored.Text), stored.Secret
	name.Required = true
	source := form.NewChoice(form.Labels("Plain text", "Stored secret"), 0)
	if secret != "" {
		source.Select(1)
	}
	sourceField := &form.Field{Label: "Kind", Input: source}
	secretField := &form.Field{Label: "Secret", Required: true, Help: "Secrets are added in Library > Variables.", Input: form.Dropdown{
		Current: func() form.Option {
			if secret == "" {
				return form.Option{Label: "Choose one"}
			}
			return form.Option{Label: r.secretLabel(secret)}
		},
		Open: func() tea.Cmd {
			var items []dialog.Item
			for _, name := range r.secrets {
				items = append(items, dialog.Item{Label: r.line(name), Do: func() tea.Cmd {
					secret = name
					return nil
				}})
			}
			if len(items) == 0 {
				r.host.Notify("No secret is stored yet. Add one in Library > Variables.")
			} else {
				dialog.Pick(r.host, "Stored secret", items, slices.Index(r.secrets, secret))
			}
			return nil
		},
	}}
	isSecret := func() bool { return source.Selected() == 1 }
	value := func() config.EnvValue {
		if isSecret() {
			return config.EnvValue{Secret: secret}
		}
		return config.EnvValue{Text: plain.text()}
	}
	d.fields = func() []*form.Field {
		if isSecret() {
			return []*form.Field{name.Field, sourceField, secretField}
		}
		return []*form.Field{name.Field, sourceField, plain.Field}
	}
	d.changed = func() bool { return name.edited() || value() != stored }
	d.submit = func() tea.Cmd {
		_, taken := env[name.value()]
		switch {
		case name.value() == "" || name.edited() && strings.ContainsAny(name.value(), "=: "):
			d.refuses(name.Field, errors.New("give the name alone, with no space, colon or equals sign"))
		case taken && name.value() != was:
			d.refuses(name.Field, errTaken)
		case d.refuses(name.Field, r.exposed("", name)):
		case isSecret() && secret == "":
			d.refuses(secretField, errors.New("choose a secret; they are added in Library > Variables"))
		case !isSecret() && d.refuses(plain.Field, r.exposed(name.value()+"=", plain)):
		default:
			delete(env, was)
			env[name.value()] = value()
			return d.close()
		}
		return nil
	}
	r.host.Open(d)
}

// variables names those of an environment, without their values.
func variables(env config.Env) string { return strings.Join(slices.Sorted(maps.Keys(env)), ", ") }

// facts writes a line for each pair of a label and a text that is not empty.
func facts(pairs ...[2]string) string {
	var lines []string
	for _, pair := range pairs {
		if pair[1] != "" {
			lines = append(lines, pair[0]+": "+pair[1])
		}
	}
	return strings.Join(lines, "\n")
}
