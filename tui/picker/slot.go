package picker

import (
	"cmp"
	"errors"

	"battlelab/store/library"
	"battlelab/tui/theme"
	"battlelab/tui/variables"
	"battlelab/tui/widget/form"
)

// slot is a template's field in the form. A stored secret has no input, nor has a field that no value would mend.
type slot struct {
	form.Field
	field      library.Field
	input      variables.Input
	definition library.Definition
	// remark is the help to show while the value fits.
	remark string
	// problem is why the field keeps the message from going, or "".
	problem string
	// remedy is the verb for what the variable's form would do about the problem, or "".
	remedy string
}

// newSlot gives a field the input that suits it, starting at its default or its variable's value.
func (p *picker) newSlot(field library.Field) slot {
	s := slot{field: field, Field: form.Field{Label: p.line(field.Label), Required: field.Required}}
	if field.Source == library.FromLibrary {
		variable, _ := p.snapshot.Variable(field.Name)
		s.definition, s.Note = variable.Definition, "from library"
	}
	switch initial, err := p.snapshot.Initial(field); {
	case field.Kind == library.KindSecret && field.Source == library.FromLibrary:
		s.remark = variables.Hidden
	case field.Kind == library.KindSecret:
		s.input = variables.NewSecretInput()
		s.Required, s.Note = true, "secret, stored nowhere"
	case err == nil:
		s.input = variables.NewInput(s.definition, initial, placeholder(field), p.Show)
		s.remark = cmp.Or(s.input.Remark, p.line(s.definition.Help))
	}
	s.Input = s.input.Widget
	return s
}

func placeholder(field library.Field) string {
	if field.Required {
		return "required"
	}
	return "optional"
}

// explain words what the library found wrong with a slot, which may be nothing.
func (p *picker) explain(s *slot, fault *library.FieldError) {
	s.problem, s.remedy, s.Error, s.Help = "", "", "", s.remark
	if s.Input != nil && s.input.Value() != "" {
		// A value for one send need not fit the variable's type, so this only warns.
		if err := s.definition.Check(s.input.Value()); err != nil {
			s.Help = theme.Caution + " Unlike the variable: " + p.line(err.Error())
		}
	}
	if fault == nil {
		return
	}
	var lack string
	if p.snapshot.VariablesWritable() == nil {
		s.remedy, lack = p.lacking(fault)
	}
	switch {
	case s.remedy != "":
		s.problem = "The variable " + s.field.Name + " " + lack + "; " + define.Key() + " " + s.remedy + "s it"
		s.Error = s.problem
	case errors.Is(fault, library.ErrRequired):
		s.problem = s.Label + " needs a value"
	default:
		s.problem, s.Error = p.line(fault.Error()), p.line("This field "+fault.Err.Error())
	}
}

// lacking says how a field's variable falls short, if its form can mend that. One of another kind it cannot.
func (p *picker) lacking(fault *library.FieldError) (remedy, lack string) {
	switch _, exists := p.snapshot.Variable(fault.Name); {
	case errors.Is(fault, library.ErrNoVariable) && !exists:
		return "create", "is missing"
	case errors.Is(fault, library.ErrUnsetVariable):
		return "set", "has no value"
	case errors.Is(fault, library.ErrNeedsReentry):
		return "replace", "needs re-entry"
	}
	return "", ""
}
