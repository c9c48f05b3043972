package settings

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/config"
	"battlelab/tui/widget/editor"
	"battlelab/tui/widget/form"
)

func sameServer(a, b config.Server) bool {
	return a.URL == b.URL && slices.Equal(a.Command, b.Command) && maps.Equal(a.Env, b.Env) && maps.Equal(a.Headers, b.Headers)
}

// serversField edits servers in place.
func (r *roster) serversField(servers map[string]config.Server) *form.Field {
	option := func(name string) form.Option {
		return form.Option{Label: r.show(name), Note: r.show(servers[name].URL + strings.Join(servers[name].Command, " "))}
	}
	open := func(name string) { r.editServer(servers, name) }
	return &form.Field{Label: "MCP servers", Note: "on the ACP route", Input: entriesOf(servers, "Add a server", option, open)}
}

func (r *roster) editServer(servers map[string]config.Server, was string) {
	d, stored := r.newDraft(titleOf("MCP server", was, was == ""), "the server"), servers[was]
	name, address := r.newLine("Name", was), r.newLine("URL", stored.URL)
	command := r.newText("Command", "the program, then one argument a line; no shell reads it", strings.Join(stored.Command, "\n"), editor.Options{})
	name.Required, address.Required, command.Required, command.Rows = true, true, true, 6
	transport := form.NewChoice(form.Labels("A program", "A URL"), 0)
	if stored.URL != "" {
		transport.Select(1)
	}
	env, headers := copyOf(stored.Env), copyOf(stored.Headers)
	transportField := &form.Field{Label: "Kind", Input: transport}
	envField, headersField := r.envField("Environment", "variable", env), r.envField("Headers", "header", headers)
	isURL := func() bool { return transport.Selected() == 1 }
	value := func() config.Server {
		switch {
		case isURL():
			return config.Server{URL: address.value(), Headers: headers}
		case command.edited():
			return config.Server{Command: strings.FieldsFunc(command.value(), func(r rune) bool { return r == '\n' }), Env: env}
		}
		return config.Server{Command: stored.Command, Env: env}
	}
	d.fields = func() []*form.Field {
		if isURL() {
			return []*form.Field{name.Field, transportField, address.Field, headersField}
		}
		return []*form.Field{name.Field, transportField, command.Field, envField}
	}
	d.changed = func() bool { return name.edited() || !sameServer(value(), stored) }
	d.submit = func() tea.Cmd {
		_, taken := servers[name.value()]
		switch {
		case !regexp.MustCompile(`^[\w-]+$`).MatchString(name.value()):
			d.refuses(name.Field, errors.New("use letters, digits, - and _"))
		case taken && name.value() != was:
			d.refuses(name.Field, errTaken)
		case isURL() && config.CheckBaseURL(address.value()) != nil:
			d.refuses(address.Field, errors.New("give an http or https URL with no user or password, such as https://host/mcp"))
		case isURL() && d.refuses(address.Field, r.exposed("", address)):
		case !isURL() && len(value().Command) == 0:
			d.refuses(command.Field, errors.New("name the program that is the server"))
		case !isURL() && d.refuses(command.Field, r.exposed("", command)):
		default:
			delete(servers, was)
			servers[name.value()] = value()
			return d.close()
		}
		return nil
	}
	r.host.Open(d)
}
