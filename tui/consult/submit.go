package consult

import (
	"context"
	"errors"
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/redact"
	"battlelab/store/config"
	"battlelab/tui/pane"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/form"
)

// problem says what is wrong with a field, or is nil.
func (f *Form) problem(field *form.Field) error {
	ai, models := f.value(), f.models[f.chosen()]
	var err error
	var typed, saved string
	switch field {
	case f.baseURL.Field:
		err, typed, saved = config.CheckBaseURL(ai.BaseURL), ai.BaseURL, f.saved.BaseURL
	case f.variable.Field:
		err, typed, saved = config.CheckKeyVariable(ai.APIKeyEnv), ai.APIKeyEnv, f.saved.APIKeyEnv
	case models.main.Field:
		typed, saved = ai.Model, f.saved.Model
	case models.cheap.Field:
		typed, saved = ai.CheapModel, f.saved.CheapModel
	case f.secret.Field:
		if ai.APIKeySecret == "" {
			err = errors.New("must be chosen; secrets are added in Library > Variables")
		}
	case f.timeout.Field:
		if ai.Timeout < 0 {
			err = errors.New("must be a whole number of seconds, or empty")
		}
	}
	if err == nil && typed != saved && (f.assistant.Sessions.Redactor.Mask(typed) != typed || redact.HoldsCredential(typed)) {
		return errors.New("seems to hold a credential, and the settings are plain text; give the key as an environment variable or a stored secret")
	}
	return err
}

// recheck takes down the errors that have been mended.
func (f *Form) recheck() {
	for _, field := range f.fields() {
		if field.Error != "" {
			f.check(field)
		}
	}
}

func (f *Form) check(field *form.Field) {
	field.Error = ""
	if err := f.problem(field); err != nil {
		field.Error = field.Label + " " + err.Error() + "."
	}
}

// submit calls then if the form is sound, and the user accepts any risk to the key.
func (f *Form) submit(then func(config.AI) tea.Cmd) tea.Cmd {
	fields := f.fields()
	for _, field := range fields {
		f.check(field)
	}
	if i := slices.IndexFunc(fields, func(field *form.Field) bool { return field.Error != "" }); i >= 0 {
		f.current().Focus(i)
		return nil
	}
	ai := f.value()
	if !ai.ExposesKey() {
		return then(ai)
	}
	dialog.Ask(f.host, "Send the key unencrypted?",
		"The base URL starts with http, so anyone on the way to "+f.name(ai)+" can read the key and all that is sent. Use https if the server has it.",
		dialog.Answer{Label: "Keep editing"}, dialog.Answer{Label: "Use plain http", Do: func() tea.Cmd { return then(ai) }})
	return nil
}

func (f *Form) test() tea.Cmd {
	return f.submit(func(ai config.AI) tea.Cmd {
		f.tested = config.AI{}
		try := func(ctx context.Context) (config.AI, error) { return ai, f.assistant.Test(ctx, ai) }
		return Run(f.host, f.assistant, "Connection test", try, func(ai config.AI) tea.Cmd {
			f.tested = ai
			return nil
		})
	})
}

// Save writes the choice to the settings, if it is sound.
func (f *Form) Save() tea.Cmd {
	return f.submit(func(ai config.AI) tea.Cmd {
		return f.write(ai, func() tea.Cmd {
			if ai == (config.AI{}) {
				f.host.Notify("Saved. No model will be asked.")
			} else {
				f.host.Notify("Saved. Questions go to " + f.name(ai) + ".")
			}
			return nil
		})
	})
}

func (f *Form) write(ai config.AI, then func() tea.Cmd) tea.Cmd {
	save := func() (config.AI, error) { return ai, config.Save(f.assistant.Sessions.Paths, ai.Changes()...) }
	return pane.Fetch(f.host, save, func(ai config.AI) tea.Cmd {
		f.saved, f.opened = ai, ai
		return then()
	})
}
