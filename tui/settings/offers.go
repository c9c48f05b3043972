package settings

import (
	"cmp"
	"context"

	tea "charm.land/bubbletea/v2"

	"battlelab/acp/harness"
	"battlelab/store/config"
	"battlelab/store/transcript"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/dialog"
	"battlelab/tui/widget/form"
)

const harnessDefault = "Harness's default"

// offers is the fields of a loadout whose choices come from its harness. They never change a value unasked.
type offers struct {
	*roster
	chosen       *config.Loadout
	harnessField *form.Field
	settings     []setting
	answers      map[question]*answer
	// models is by harness, so that another model can be chosen when one is refused.
	models map[string]transcript.Option

	ctx    context.Context
	cancel context.CancelFunc
}

type setting struct {
	*form.Field
	category transcript.Category
	value    *string
}

type question struct{ harness, model string }

type answer struct {
	pending bool
	options transcript.Options
	err     error
}

func newOffers(r *roster, chosen *config.Loadout) *offers {
	o := &offers{roster: r, chosen: chosen, answers: map[question]*answer{}, models: map[string]transcript.Option{}}
	o.ctx, o.cancel = context.WithCancel(context.Background())
	o.harnessField = &form.Field{Label: "Harness", Input: form.Dropdown{Current: func() form.Option { return o.harnessOption(o.harness()) }, Open: o.pickHarness}}
	o.settings = []setting{
		{&form.Field{Label: "Model"}, transcript.Model, &chosen.Model},
		{&form.Field{Label: "Effort"}, transcript.Effort, &chosen.Effort},
		{&form.Field{Label: "Mode"}, transcript.Mode, &chosen.Mode},
	}
	for _, s := range o.settings {
		s.Input = form.Dropdown{Current: func() form.Option { return o.current(s) }, Open: func() tea.Cmd { return o.pick(s) }}
	}
	return o
}

func (o *offers) harness() harness.Harness {
	h, _ := o.sessions.Catalog.Find(o.chosen.Harness) // one that is unknown shows as not installed
	return h
}

func (o *offers) harnessOption(h harness.Harness) form.Option {
	if !o.installed[h.ID] {
		return form.Option{Label: o.line(h.Name), Note: "not installed"}
	}
	return form.Option{Label: o.line(h.Name)}
}

// setting is what a row of a list does: it sets a value, and asks the harness if that raises a new question.
func (o *offers) setting(value *string, to string) func() tea.Cmd {
	return func() tea.Cmd {
		*value = to
		return o.ask()
	}
}

func (o *offers) pickHarness() tea.Cmd {
	var items []dialog.Item
	at := 0
	for i, h := range o.sessions.Catalog {
		option := o.harnessOption(h)
		items = append(items, dialog.Item{Label: option.Label, Note: option.Note, Do: o.setting(&o.chosen.Harness, h.ID)})
		if h.ID == o.chosen.Harness {
			at = i
		}
	}
	dialog.Pick(o.host, "Harness", items, at)
	return nil
}

func (o *offers) question() question { return question{o.chosen.Harness, o.chosen.Model} }

// ask starts the harness, unless it has answered for this model or is about to.
func (o *offers) ask() tea.Cmd {
	q, h := o.question(), o.harness()
	if known := o.answers[q]; known != nil && known.err == nil {
		return nil
	}
	if o.answers[q] = (&answer{pending: len(h.ACP) > 0}); len(h.ACP) == 0 {
		return nil
	}
	work := func() (transcript.Options, error) { return o.sessions.Offers(o.ctx, h, q.model) }
	return pane.Async(work, func(options transcript.Options, err error) tea.Cmd {
		if o.answers[q] = (&answer{options: options, err: err}); err == nil {
			o.models[q.harness], _ = options.Find(transcript.Model)
		}
		return nil
	})
}

// offered is what the harness has for a setting, if that is known.
func (o *offers) offered(s setting) (option transcript.Option, known bool) {
	if s.category == transcript.Model {
		option, known = o.models[o.chosen.Harness]
		return option, known
	}
	a := o.answers[o.question()]
	option, _ = a.options.Find(s.category)
	return option, !a.pending && a.err == nil && len(o.harness().ACP) > 0
}

func (o *offers) fields() (fields []*form.Field) {
	o.harnessField.Note, o.harnessField.Help = "", ""
	switch a := o.answers[o.question()]; {
	case a.pending:
		o.harnessField.Note = "asking what it offers" + theme.Ellipsis
	case a.err != nil:
		o.harnessField.Help = "Its choices are not known: " + o.show(a.err.Error())
	case len(o.harness().ACP) == 0:
		o.harnessField.Note = "with no ACP route, it lists no choices"
	}
	for _, s := range o.settings {
		fields = append(fields, s.Field)
	}
	return fields
}

func (o *offers) current(s setting) form.Option {
	option, known := o.offered(s)
	switch choice, offered := option.Lookup(*s.value); {
	case *s.value == "":
		return form.Option{Label: harnessDefault}
	case offered:
		return o.option(s, choice)
	case known:
		return form.Option{Label: o.line(*s.value), Note: theme.Caution + " not offered now, so a launch will fail"}
	}
	return form.Option{Label: o.line(*s.value)}
}

func (o *offers) option(s setting, choice transcript.Choice) form.Option {
	option := form.Option{Label: o.line(cmp.Or(choice.Name, choice.Value)), Note: o.line(choice.Description)}
	if s.category == transcript.Mode && o.harness().Unasked(choice.Value) && !o.harness().AsksBySetting() {
		option.Note = theme.Caution + " acts without asking"
	}
	return option
}

func (o *offers) pick(s setting) tea.Cmd {
	option, known := o.offered(s)
	a := o.answers[o.question()]
	if !known && a.pending {
		o.host.Notify(o.line(o.harness().Name) + " has not said yet what it offers. Try again in a moment.")
		return nil
	}
	items, at := []dialog.Item{{Label: harnessDefault, Do: o.setting(s.value, "")}}, 0
	current, offered := option.Lookup(*s.value)
	if *s.value != "" && !offered {
		items, at = append(items, dialog.Item{Label: o.current(s).Label, Note: o.current(s).Note}), 1
	}
	for _, choice := range option.Choices {
		if *s.value != "" && offered && choice == current {
			at = len(items)
		}
		shown := o.option(s, choice)
		items = append(items, dialog.Item{Label: shown.Label, Note: shown.Note, Do: o.setting(s.value, choice.Value)})
	}
	if a.err != nil {
		items = append(items, dialog.Item{Label: "Ask the harness again", Do: o.ask})
	}
	dialog.Pick(o.host, s.Label, items, at)
	return nil
}
