package variables

import (
	"fmt"
	"slices"
	"strings"

	"battlelab/store/library"
	"battlelab/tui/theme"
	"battlelab/tui/widget/editor"
	"battlelab/tui/widget/form"
)

// Hidden stands in for a stored secret's value.
const Hidden = "Stored" + theme.Dot + "hidden"

var secretPlaceholder = fmt.Sprintf("%d characters or more", library.MinSecret)

// Input is where a value is typed or chosen.
type Input struct {
	// Widget goes in a form's field.
	Widget form.Input
	// Remark explains a value that is not shown as it is, or is "".
	Remark string

	value     func() string
	initial   string
	multiline bool
}

// Value is what the input holds now; "" while no choice has been made.
func (in Input) Value() string { return in.value() }

func (in Input) changed() bool { return in.Value() != in.initial }

// NewInput returns the input that fits a definition, starting at a value. show is [Options.Show].
func NewInput(definition library.Definition, value, placeholder string, show func(string) string) Input {
	switch definition.Type {
	case library.TypeBool:
		return choiceInput([]string{"true", "false"}, value, show)
	case library.TypeEnum:
		return choiceInput(definition.Choices, value, show)
	}
	if definition.Example != nil {
		placeholder += ", such as " + show(definition.Example.Text)
	}
	oneLine := definition.Type != library.TypeText && definition.Type != "" && !strings.Contains(value, "\n")
	return textInput(editor.Options{SingleLine: oneLine, Placeholder: placeholder}, value, show)
}

// NewSecretInput returns an empty, masked input.
func NewSecretInput() Input { return secretInput(secretPlaceholder) }

func secretInput(placeholder string) Input {
	return editorInput(editor.Options{Masked: true, Placeholder: placeholder}, "")
}

func choiceInput(choices []string, value string, show func(string) string) Input {
	options := make([]form.Option, len(choices))
	for i, choice := range choices {
		options[i].Label = show(choice)
	}
	choice := form.NewChoice(options, slices.Index(choices, value))
	in := Input{Widget: choice, value: func() string {
		if choice.Selected() == form.None {
			return ""
		}
		return choices[choice.Selected()]
	}}
	in.initial = in.Value()
	return in
}

// textInput masks a value that show would change, since an editor draws the very text that it holds.
func textInput(options editor.Options, value string, show func(string) string) Input {
	options.Masked = show(value) != value
	in := editorInput(options, value)
	if options.Masked {
		in.Remark = "Hidden" + theme.Dot + "it holds a secret or invisible characters"
	}
	return in
}

func editorInput(options editor.Options, value string) Input {
	options.Limit = library.MaxText
	e := form.Text(options, value)
	return Input{Widget: e, value: e.Text, initial: e.Text(), multiline: !options.SingleLine}
}

// valueType is a type with the name that people know it by.
type valueType struct {
	library.ValueType
	name, form string
}

var valueTypes = []valueType{
	{library.TypeText, "text", ""},
	{library.TypeURL, "URL", "An http or https address"},
	{library.TypePath, "path", "Letters, digits and ._- between slashes"},
	{library.TypeEnum, "choice", ""},
	{library.TypeInt, "integer", "A whole number"},
	{library.TypeBool, "boolean", ""},
}

func typeIndex(t library.ValueType) int {
	return max(slices.IndexFunc(valueTypes, func(known valueType) bool { return known.ValueType == t }), 0)
}
