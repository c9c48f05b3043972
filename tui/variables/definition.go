package variables

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"battlelab/store/library"
	"battlelab/tui/pane"
	"battlelab/tui/widget/editor"
	"battlelab/tui/widget/form"
)

// Define opens the form for the variable that a library field lacks, or lacks a value for.
// reloaded gets the library as it is afterwards.
func Define(host pane.Host, options Options, snapshot *library.Snapshot, field library.Field, reloaded func(*library.Snapshot)) {
	k := &keeper{Options: options, host: host, snapshot: snapshot}
	k.reloaded = func(_ string, failure error) {
		if failure != nil {
			host.Fail(failure)
			return
		}
		reloaded(k.snapshot)
	}
	variable, exists := snapshot.Variable(field.Name)
	if !exists {
		variable.Name, variable.Kind = field.Name, field.Kind
	}
	d := k.define(variable, exists)
	d.focusOn(library.PartValue)
}

// Offer opens the form for a new variable, filled in. saved follows a save.
func Offer(host pane.Host, options Options, snapshot *library.Snapshot, name string, kind library.Kind, value string, saved func() tea.Cmd) {
	k := &keeper{Options: options, host: host, snapshot: snapshot, reloaded: func(string, error) {}, written: saved}
	d := k.define(library.Variable{Identity: library.Identity{Kind: kind}}, false)
	d.name = k.lineEntry("Name", d.name.Note, name, "")
	d.name.Required, d.typed = true, value
	d.arrange(d.definition())
	d.offered = value
	d.focusOn(library.PartValue)
}

// definer is the form for a variable's whole definition, and its value.
type definer struct {
	keeper   *keeper
	variable library.Variable
	exists   bool

	name, choices, value, label, help, pattern, preset, example entry

	typeField, requiredField form.Field
	valueType                *form.Choice
	required                 form.Toggle

	fields *form.Form
	shown  []*form.Field
	// arranged is the type and the choices that shown and the value's input were made for.
	arranged library.Definition
	// typed is the last value given, so that passing over a type that cannot hold it does not lose it.
	typed string
	// offered is the value that a new variable's form was filled in with.
	offered string
}

// entry is an input in its field.
type entry struct {
	form.Field
	input Input
}

func newEntry(label, note string, in Input) entry {
	return entry{form.Field{Label: label, Note: note, Help: in.Remark, Input: in.Widget}, in}
}

func (k *keeper) lineEntry(label, note, value, placeholder string) entry {
	return newEntry(label, note, textInput(editor.Options{SingleLine: true, Placeholder: placeholder}, value, k.Show))
}

// define opens the form. A new variable has only its kind, and perhaps its name.
func (k *keeper) define(v library.Variable, exists bool) *definer {
	was := v.Definition
	d := &definer{
		keeper: k, variable: v, exists: exists, typed: v.Value,
		name:      k.lineEntry("Name", "cannot be changed later", v.Name, "Lower-case letters, digits and _"),
		choices:   newEntry("Choices", "one to a line", textInput(editor.Options{}, strings.Join(was.Choices, "\n"), k.Show)),
		label:     k.lineEntry("Label", "", was.Label, "The name"),
		help:      k.lineEntry("Help", "shown in the picker", was.Help, "None"),
		pattern:   k.lineEntry("Validation", "a pattern that the value must match", was.Pattern, "None, or such as ^[A-Z]{2,8}-[0-9]+$"),
		preset:    k.lineEntry("Default", "a suggestion; never sent", literalText(was.Default), "None"),
		example:   k.lineEntry("Example", "", literalText(was.Example), "None"),
		valueType: form.NewChoice(typeOptions(), typeIndex(was.Type)),
		required:  form.NewToggle("A value is required", was.Required),
	}
	d.name.Required, d.choices.Required = true, true
	d.typeField, d.requiredField = form.Field{Label: "Type", Input: d.valueType}, form.Field{Label: "Required", Input: d.required}

	what := "the new variable"
	title := "New variable"
	if v.Kind != library.KindText {
		title = "New secret"
	}
	if exists {
		title = "Edit"
	}
	if v.Name != "" {
		what = k.line(v.Name)
		title += " " + what
	}
	d.arrange(d.definition())
	k.host.Open(&sheet{keeper: k, title: title, what: what, content: d})
	return d
}

func typeOptions() (options []form.Option) {
	for _, t := range valueTypes {
		options = append(options, form.Option{Label: t.name})
	}
	return options
}

func literalText(l *library.Literal) string {
	if l == nil {
		return ""
	}
	return l.Text
}

func literal(typed string) *library.Literal {
	if typed == "" {
		return nil
	}
	return &library.Literal{Text: typed}
}

func hasPattern(t library.ValueType) bool { return t == library.TypeText || t == library.TypePath }

// definition leaves out what was typed for another type.
func (d *definer) definition() library.Definition {
	t := valueTypes[d.valueType.Selected()].ValueType
	definition := library.Definition{
		Type: t, Label: d.label.input.Value(), Help: d.help.input.Value(), Required: d.required.On(),
		Default: literal(d.preset.input.Value()), Example: literal(d.example.input.Value()),
	}
	if t == library.TypeEnum {
		definition.Choices = strings.FieldsFunc(d.choices.input.Value(), func(c rune) bool { return c == '\n' })
	}
	if hasPattern(t) {
		definition.Pattern = d.pattern.input.Value()
	}
	return definition
}

func (d *definer) form() *form.Form {
	if now := d.definition(); now.Type != d.arranged.Type || !slices.Equal(now.Choices, d.arranged.Choices) {
		d.arrange(now)
	}
	return d.fields
}

// arrange shows the fields that a type has. What changes it comes before what it changes, so the focus keeps its index.
func (d *definer) arrange(now library.Definition) {
	focus := 0
	if d.fields != nil {
		focus = d.fields.Focused()
		if d.value.input.changed() {
			d.typed = d.value.input.Value()
		}
	}
	d.arranged = now
	d.value = newEntry("Value", d.valueNote(), d.keeper.valueInput(d.variable, now, d.typed))
	plain := d.variable.Kind == library.KindText
	d.shown = nil
	add := func(wanted bool, fields ...*form.Field) {
		if wanted {
			d.shown = append(d.shown, fields...)
		}
	}
	add(d.variable.Name == "", &d.name.Field)
	add(plain, &d.typeField)
	add(now.Type == library.TypeEnum, &d.choices.Field)
	add(now.Type != library.TypeEnum || len(now.Choices) > 0, &d.value.Field)
	add(true, &d.label.Field, &d.help.Field, &d.requiredField)
	add(hasPattern(now.Type), &d.pattern.Field)
	add(plain, &d.preset.Field, &d.example.Field)
	d.fields = form.New(d.shown...)
	d.fields.Focus(focus)
}

func (d *definer) focusOn(part library.Part) {
	fields := map[library.Part]*form.Field{
		library.PartName: &d.name.Field, library.PartChoices: &d.choices.Field, library.PartValue: &d.value.Field,
		library.PartLabel: &d.label.Field, library.PartHelp: &d.help.Field, library.PartPattern: &d.pattern.Field,
		library.PartDefault: &d.preset.Field, library.PartExample: &d.example.Field,
	}
	if i := slices.Index(d.shown, fields[part]); i >= 0 {
		d.fields.Focus(i)
	}
}

func (d *definer) valueNote() string {
	switch {
	case !d.exists || d.variable.Unset:
		return "blank leaves it unset"
	case d.variable.Kind != library.KindText:
		return d.keeper.secretState(d.variable)
	}
	return ""
}

func (d *definer) changed() bool {
	was := d.variable.Definition
	entries := []*entry{&d.name, &d.choices, &d.label, &d.help, &d.pattern, &d.preset, &d.example}
	return slices.ContainsFunc(entries, func(e *entry) bool { return e.input.changed() }) ||
		d.value.input.Value() != cmp.Or(d.offered, d.variable.Value) || d.required.On() != was.Required || d.arranged.Type != cmp.Or(was.Type, library.TypeText)
}

func (d *definer) save(from draft) tea.Cmd {
	if !d.changed() && d.exists {
		from.close()
		return nil
	}
	edit := editOf(d.variable)
	if !d.exists {
		edit.Name, edit.Revision = d.name.input.Value(), nil
	}
	edit.Definition = d.definition()
	if value := d.value.input.Value(); value != d.variable.Value {
		edit = withValue(edit, value)
	}
	return d.keeper.save(edit, from, "Saved "+edit.Name+".")
}
