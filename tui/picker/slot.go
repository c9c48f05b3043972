package picker

import (
	"slices"
	"strconv"

	"battlelab/store/library"
	"battlelab/tui/theme"
	"battlelab/tui/widget/editor"
	"battlelab/tui/widget/form"
)

// slot is a template's field in the form. One that no value would mend has neither an input nor a value.
type slot struct {
	form.Field
	name  string
	value func() string
	// problem is why the field keeps the message from going, or "".
	problem string
}

// newSlot gives a field the input that suits it, starting at its default or its variable's value.
func (p *picker) newSlot(field library.Field) *slot {
	s := &slot{name: field.Name, Field: form.Field{Label: p.line(field.Label), Required: field.Required}}
	var definition library.Definition
	if field.Source == library.FromLibrary {
		variable, _ := p.snapshot.Variable(field.Name)
		definition = variable.Definition
		s.Note, s.Help = "from library", p.line(definition.Help)
	}
	initial, err := p.snapshot.Initial(field)
	switch {
	case err != nil:
	case definition.Type == library.TypeBool:
		toggle := form.NewToggle("true", initial == "true")
		s.Input, s.value = toggle, func() string { return strconv.FormatBool(toggle.On()) }
	case definition.Type == library.TypeEnum:
		options := make([]form.Option, len(definition.Choices))
		for i, choice := range definition.Choices {
			options[i].Label = p.line(choice)
		}
		choice := form.NewChoice(options, slices.Index(definition.Choices, initial))
		s.Input, s.value = choice, func() string { return definition.Choices[choice.Selected()] }
	default:
		// An editor draws the very text that it holds, so a value that Show would change is masked instead.
		masked := p.Show(initial) != initial
		if masked {
			s.Help = "Hidden" + theme.Dot + "it holds a secret or invisible characters"
		}
		input := form.Text(editor.Options{Masked: masked, Placeholder: placeholder(field), Limit: library.MaxText}, initial)
		s.Input, s.value = input, input.Text
	}
	return s
}

func placeholder(field library.Field) string {
	if field.Required {
		return "required"
	}
	return "optional"
}
