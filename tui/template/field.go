package template

import (
	"cmp"
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/library"
	"battlelab/tui/theme"
	"battlelab/tui/widget/editor"
	"battlelab/tui/widget/form"
	"battlelab/tui/widget/text"
)

// The places in a field's form, in order.
const (
	atFieldName = iota
	atLabel
	atSource
	atKind
	atDefault
	atRequired
	atDone
	fieldPlaces
)

var (
	sources = []library.Source{library.FromTemplate, library.FromLibrary}
	kinds   = []library.Kind{library.KindText, library.KindSecret}
)

// field is one of a template's fields, and the form that edits it in place.
type field struct {
	sheet *sheet
	// initial keeps its text while the field can have no default, so that switching back loses nothing.
	name, label, initial *editor.Editor
	source, kind         *form.Choice
	required             form.Toggle
	entries              [fieldPlaces]*form.Field
	form                 *form.Form
	// summary is the field's row in the list.
	summary string
}

func newField(s *sheet, declared library.Field) *field {
	f := &field{
		sheet:    s,
		name:     s.input(editor.Options{SingleLine: true, Placeholder: "as in its {{slot}}"}, declared.Name),
		label:    s.input(editor.Options{SingleLine: true, Placeholder: "the name, if left empty"}, declared.Label),
		initial:  s.input(editor.Options{Placeholder: "optional"}, declared.Default),
		source:   form.NewChoice(form.Labels("This template", "Library"), max(slices.Index(sources, declared.Source), 0)),
		kind:     form.NewChoice(form.Labels("Text", "Secret"), max(slices.Index(kinds, declared.Kind), 0)),
		required: form.NewToggle("It cannot be sent empty", declared.Required),
	}
	done := func() tea.Cmd {
		s.fold()
		return nil
	}
	f.entries = [fieldPlaces]*form.Field{
		atFieldName: {Label: "Name", Required: true, Input: f.name},
		atLabel:     {Label: "Label", Input: f.label},
		atSource:    {Label: "Source", Input: f.source},
		atKind:      {Label: "Kind", Input: f.kind},
		atDefault:   {},
		atRequired:  {Label: "Required", Input: f.required},
		atDone:      {Input: form.NewButton("Done", done)},
	}
	f.form = form.New(f.entries[:]...)
	f.adapt()
	return f
}

func (f *field) value() library.Field {
	value := library.Field{
		Name: f.name.Text(), Label: f.label.Text(), Required: f.required.On(),
		Source: sources[f.source.Selected()], Kind: kinds[f.kind.Selected()],
	}
	if hasDefault(value) {
		value.Default = f.initial.Text()
	}
	return value
}

func hasDefault(f library.Field) bool {
	return f.Source == library.FromTemplate && f.Kind == library.KindText
}

func (f *field) blank() bool { return f.name.Empty() && f.label.Empty() && f.initial.Empty() }

func (f *field) takesEnter() bool {
	at := f.form.Focused()
	return at == atDone || at == atDefault && hasDefault(f.value())
}

// adapt shows, in the form and in the list, where the field's value will come from.
func (f *field) adapt() {
	value, entry := f.value(), f.entries[atDefault]
	var origin string
	switch {
	case hasDefault(value):
		*entry = form.Field{Label: "Default", Input: f.initial}
		if value.Default != "" {
			origin = theme.Dim.Render("= " + f.sheet.line(value.Default))
		}
	case value.Source == library.FromTemplate:
		*entry = form.Field{Label: "Value", Help: "Typed, hidden, at each send, and stored nowhere."}
		origin = theme.Dim.Render("secret, typed at each send")
	default:
		shown, usable := f.variable(value)
		*entry = form.Field{Label: "Value", Note: "from library", Help: shown}
		if origin = theme.Dim.Render("from library: " + text.OneLine(shown)); !usable {
			origin = theme.Warn.Render(theme.Caution + " " + shown)
		}
	}
	name := cmp.Or(f.sheet.line(value.Name), "(no name)")
	if value.Required {
		name += theme.Warn.Render(" *")
	}
	if value.Label != "" && value.Label != value.Name {
		name += "  " + theme.Italic.Render(f.sheet.line(value.Label))
	}
	f.summary = name + "  " + origin
}

// variable is what can be shown of a library field's variable, or else what is wrong with it.
func (f *field) variable(value library.Field) (shown string, usable bool) {
	switch variable, found := f.sheet.snapshot.Variable(value.Name); {
	case !found:
		return "No variable has this name", false
	case variable.Kind != value.Kind:
		return "The variable's kind is " + string(variable.Kind) + ", not " + string(value.Kind), false
	case variable.Unset:
		return "The variable has no value yet", false
	case f.sheet.snapshot.NeedsReentry(variable):
		return "The secret needs re-entry", false
	case variable.Kind == library.KindSecret:
		return "Stored" + theme.Dot + "hidden", true
	default:
		return f.sheet.options.Show(variable.Value), true
	}
}
