package consult

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/assist"
	"battlelab/store/config"
	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/editor"
	"battlelab/tui/widget/form"
	"battlelab/tui/widget/text"
)

var test = keys.Declare("ai.test", "Test the connection to the model", "ctrl+t").Hint("test")

// The providers that are no harness, under ids that no harness has.
const (
	noProvider = ""
	anEndpoint = "\x00endpoint"
)

// Where the key comes from, in the order offered.
const (
	noKey = iota
	keyInEnvironment
	keyInLibrary
)

// Form chooses the model. It is a pane, to which its owner adds a way to save.
type Form struct {
	Offer
	host      pane.Host
	assistant *assist.Assistant
	form      *form.Form

	providers                   []choice
	provider, keySource, secret menu
	baseURL, variable, timeout  line
	// models is by provider, as one's names mean nothing to another.
	models map[string]models
	// opened is what the form said at first or when last saved, and tested what last passed the test.
	opened, tested config.AI
}

type models struct{ main, cheap line }

type line struct {
	*form.Field
	editor *editor.Editor
}

func (l line) text() string { return strings.TrimSpace(l.editor.Text()) }

type menu struct {
	*form.Field
	*form.Choice
}

func newMenu(label string, options []form.Option, selected int) menu {
	input := form.NewChoice(options, selected)
	return menu{&form.Field{Label: label, Input: input}, input}
}

// NewForm starts at the saved choice. Choosing no model is among the options.
func NewForm(host pane.Host, assistant *assist.Assistant, offer Offer) *Form {
	return newForm(host, assistant, offer, choice{noProvider, form.Option{Label: "None", Note: "nothing is sent to any model"}})
}

func newForm(host pane.Host, assistant *assist.Assistant, offer Offer, first ...choice) *Form {
	f := &Form{Offer: offer, host: host, assistant: assistant, form: form.New(), models: map[string]models{}}
	f.providers = slices.Concat(first, offer.harnesses, []choice{{anEndpoint, form.Option{Label: "An OpenAI-compatible endpoint", Note: "hosted or local"}}})
	ai, chosen, source, timeout := offer.saved, offer.saved.Harness, noKey, ""
	if ai.BaseURL != "" {
		chosen = anEndpoint
	}
	if ai.APIKeyEnv != "" {
		source = keyInEnvironment
	} else if ai.APIKeySecret != "" {
		source = keyInLibrary
	}
	if ai.Timeout > 0 {
		timeout = strconv.Itoa(ai.Timeout)
	}
	f.provider = newMenu("Provider", optionsOf(f.providers), indexOf(f.providers, chosen))
	f.keySource = newMenu("Key", form.Labels("None", "Environment variable", "Stored secret"), source)
	f.secret = newMenu("Secret", optionsOf(offer.secrets), indexOf(offer.secrets, ai.APIKeySecret))
	if len(offer.secrets) == 0 {
		f.secret.Input, f.secret.Help = nil, "There is none yet. Add one in Library > Variables."
	}
	f.baseURL = f.newLine("Base URL", "", "https://host/v1", ai.BaseURL)
	f.variable = f.newLine("Variable", "its name, not the key", "such as OPENAI_API_KEY", ai.APIKeyEnv)
	f.timeout = f.newLine("Timeout", "in seconds", "120", timeout)
	f.baseURL.Required, f.variable.Required, f.secret.Required = true, true, true
	for _, p := range f.providers {
		var kept config.AI
		if p.id == chosen {
			kept = ai
		}
		f.models[p.id] = models{
			f.newLine("Model", "", "the provider's default", kept.Model),
			f.newLine("Cheap model", "for small jobs, such as titles", "the same model", kept.CheapModel),
		}
	}
	f.opened = f.value()
	return f
}

func (f *Form) newLine(label, note, placeholder, value string) line {
	input := editor.New(editor.Options{SingleLine: true, Placeholder: placeholder, Limit: 4096})
	input.ResetHiding(value, f.assistant.Sessions.Redactor.Text(value))
	return line{&form.Field{Label: label, Note: note, Input: input}, input}
}

func (m menu) among(choices []choice) string {
	if m.Selected() == form.None {
		return ""
	}
	return choices[m.Selected()].id
}

func (f *Form) chosen() string { return f.provider.among(f.providers) }

// fields lists those that apply to what has been chosen.
func (f *Form) fields() []*form.Field {
	fields, models := []*form.Field{f.provider.Field}, f.models[f.chosen()]
	switch f.chosen() {
	case noProvider:
		return fields
	case anEndpoint:
		fields = append(fields, f.baseURL.Field, models.main.Field, models.cheap.Field, f.keySource.Field)
		switch f.keySource.Selected() {
		case keyInEnvironment:
			fields = append(fields, f.variable.Field)
		case keyInLibrary:
			fields = append(fields, f.secret.Field)
		}
		return append(fields, f.timeout.Field)
	}
	return append(fields, models.main.Field, models.cheap.Field, f.timeout.Field)
}

func (f *Form) current() *form.Form {
	f.form.SetFields(f.fields()...)
	return f.form
}

func (f *Form) value() (ai config.AI) {
	if f.chosen() == noProvider {
		return ai
	}
	models := f.models[f.chosen()]
	ai.Model, ai.CheapModel = models.main.text(), models.cheap.text()
	if seconds, err := strconv.ParseUint(cmp.Or(f.timeout.text(), "0"), 10, 31); err == nil {
		ai.Timeout = int(seconds)
	} else {
		ai.Timeout = -1
	}
	if f.chosen() != anEndpoint {
		ai.Harness = f.chosen()
		return ai
	}
	ai.BaseURL = f.baseURL.text()
	switch f.keySource.Selected() {
	case keyInEnvironment:
		ai.APIKeyEnv = f.variable.text()
	case keyInLibrary:
		ai.APIKeySecret = f.secret.among(f.secrets)
	}
	return ai
}

// Changed reports whether leaving would lose something.
func (f *Form) Changed() bool { return f.value() != f.opened }

// Bindings implements [pane.Pane].
func (f *Form) Bindings() []keys.Binding {
	return append([]keys.Binding{test.Do(f.test).Unless(keys.When(f.chosen() == noProvider, "Choose a provider first"))}, f.current().Bindings()...)
}

// Update implements [pane.Pane].
func (f *Form) Update(msg tea.Msg) tea.Cmd { return f.current().Update(msg) }

// View draws the fields, and a line on how the choice stands.
func (f *Form) View(width, height int) pane.Frame {
	if slices.ContainsFunc(f.fields(), func(field *form.Field) bool { return field.Error != "" }) {
		f.recheck()
	}
	frame := f.current().View(width, max(height-1, 0))
	if len(frame.Lines) < height-1 {
		frame.Add("")
	}
	frame.Add(text.Cut(f.standing(), width))
	return frame.Sized(min(len(frame.Lines), height))
}

func (f *Form) standing() string {
	var unsaved, tested, exposed string
	ai := f.value()
	if f.Changed() {
		unsaved = theme.Warn.Render("Not saved")
	}
	if ai == f.tested && ai != (config.AI{}) {
		tested = theme.Good.Render(theme.Done + " " + f.name(ai) + " answered")
	}
	if ai.ExposesKey() {
		exposed = theme.Warn.Render(theme.Caution + " The key would travel unencrypted")
	}
	return text.Join(unsaved, exposed, tested)
}

func (f *Form) name(ai config.AI) string {
	return text.OneLine(f.assistant.Sessions.Redactor.Text(cmp.Or(f.assistant.NameOf(ai), ai.Harness)))
}
