package transcript

import (
	"slices"
	"strings"
)

// Category says what an option is for. Ids differ between harnesses; categories do not.
type Category string

// The categories that the workbench always shows.
const (
	Model  Category = "model"
	Effort Category = "thought_level"
	Mode   Category = "mode"
)

// Option is a setting of a live session. An on/off option has the values "true" and "false".
type Option struct {
	ID       string
	Name     string
	Category Category
	Value    string
	Choices  []Choice
}

// Choice is one value that an option or a form's field can take.
type Choice struct {
	Value       string
	Name        string
	Description string
}

// Find returns the first option of a category.
func (o Options) Find(category Category) (Option, bool) {
	i := slices.IndexFunc(o, func(option Option) bool { return option.Category == category })
	if i < 0 {
		return Option{}, false
	}
	return o[i], true
}

// Lookup finds a choice by its value or, failing that, by its name in any case.
func (o Option) Lookup(wanted string) (Choice, bool) {
	i := slices.IndexFunc(o.Choices, func(c Choice) bool { return c.Value == wanted })
	if i < 0 {
		i = slices.IndexFunc(o.Choices, func(c Choice) bool { return strings.EqualFold(c.Name, wanted) })
	}
	if i < 0 {
		return Choice{}, false
	}
	return o.Choices[i], true
}

// Current is the choice in force.
func (o Option) Current() Choice {
	current, _ := o.Lookup(o.Value)
	return current
}
