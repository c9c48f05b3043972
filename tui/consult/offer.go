package consult

import (
	"slices"

	"battlelab/acp/assist"
	"battlelab/store/config"
	"battlelab/store/library"
	"battlelab/tui/widget/form"
)

// Offer is the saved choice of model, and what else there is to choose from.
type Offer struct {
	saved              config.AI
	harnesses, secrets []choice
}

// caveat says why no harness is on offer, or is empty.
func (f *Form) caveat() string {
	switch _, err := f.assistant.Sessions.Catalog.Find("demo"); {
	case len(f.harnesses) > 0:
		return ""
	case err == nil:
		return "The demo's agent is a script, not a model. Outside the demo, a harness that you have installed can be the model, with no API key."
	}
	return "No installed harness was found. One can be the model too, with no API key."
}

// A choice is an option, and what the settings call it.
type choice struct {
	id string
	form.Option
}

func indexOf(choices []choice, id string) int {
	return slices.IndexFunc(choices, func(c choice) bool { return c.id == id })
}

func optionsOf(choices []choice) (options []form.Option) {
	for _, c := range choices {
		options = append(options, c.Option)
	}
	return options
}

// LoadOffer reads the settings and the library, and looks for the harnesses. What is saved stays on offer even if it is gone.
func LoadOffer(assistant *assist.Assistant) (Offer, error) {
	sessions := assistant.Sessions
	settings, err := config.Load(sessions.Paths.Settings)
	if err != nil {
		return Offer{}, err
	}
	offer := Offer{saved: settings.AI}
	for _, h := range sessions.Catalog {
		if h.Consults() && h.ConsultInstalled(sessions.Env) == nil {
			offer.harnesses = append(offer.harnesses, choice{h.ID, form.Option{Label: h.Name, Note: "with its own sign-in, and no tools"}})
		}
	}
	// A library that cannot be read offers no secrets, and the workbench's banner says why.
	if snapshot, err := sessions.Library().Load(); err == nil {
		for _, v := range snapshot.Globals() {
			if v.Kind == library.KindSecret {
				offer.secrets = append(offer.secrets, choice{v.Name, form.Option{Label: sessions.Redactor.Text(v.Name)}})
			}
		}
	}
	including := func(choices []choice, id string) []choice {
		if id == "" || indexOf(choices, id) >= 0 {
			return choices
		}
		return append(choices, choice{id, form.Option{Label: sessions.Redactor.Text(id), Note: "not available"}})
	}
	offer.harnesses, offer.secrets = including(offer.harnesses, settings.AI.Harness), including(offer.secrets, settings.AI.APIKeySecret)
	return offer, nil
}
