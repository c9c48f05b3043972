package library

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// ValueType is the form of a variable's value, which is always stored as a string.
type ValueType string

// The types.
const (
	TypeText ValueType = "text"
	TypeInt  ValueType = "int"
	TypeBool ValueType = "bool"
	TypeEnum ValueType = "enum"
	TypeURL  ValueType = "url"
	TypePath ValueType = "path"
)

// Definition describes a variable and the values that it may take.
type Definition struct {
	Type     ValueType `json:"value_type"`
	Label    string    `json:"label"`
	Help     string    `json:"help"`
	Required bool      `json:"required"`
	Choices  []string  `json:"choices,omitzero"`
	Pattern  string    `json:"pattern,omitzero"`
	// Default and Example are hints for whoever edits the variable. A send uses neither.
	Default *Literal `json:"default,omitzero"`
	Example *Literal `json:"example,omitzero"`
}

// Literal is a definition's default or example.
type Literal struct {
	Text string
	// Bare is set for a JSON integer or boolean, which is how those two types write theirs.
	Bare bool
}

// UnmarshalJSON keeps the text of any value, for the definition to check against its type.
func (l *Literal) UnmarshalJSON(value []byte) error {
	if l.Bare = jsontext.Value(value).Kind() != '"'; l.Bare {
		l.Text = string(value)
		return nil
	}
	return decode(value, &l.Text)
}

// MarshalJSON writes the literal as it was read.
func (l Literal) MarshalJSON() ([]byte, error) {
	if l.Bare {
		return []byte(l.Text), nil
	}
	return jsontext.AppendQuote(nil, l.Text)
}

// checkDefinitionKeys refuses the values that would decode as if their key were absent.
func checkDefinitionKeys(definition jsontext.Value) error {
	var keys object
	if decode(definition, &keys) != nil {
		return errors.New("the definition is missing")
	}
	for _, key := range []string{"choices", "pattern", "default", "example"} {
		if keys[key].Kind() == 'n' {
			return fmt.Errorf("the definition's %s cannot be null", key)
		}
	}
	for _, key := range []string{"value_type", "label", "pattern"} {
		if string(keys[key]) == `""` {
			return fmt.Errorf("the definition's %s cannot be empty", key)
		}
	}
	return nil
}

var literalRule = textRule{limit: 500, noControls: true}

func (d *Definition) normalise(of Identity) error {
	d.Type, d.Label = cmp.Or(d.Type, TypeText), cmp.Or(d.Label, of.Name)
	isSecret := of.Kind != KindText
	choices := set[string]{}
	return cmp.Or(
		at(PartType, require(slices.Contains([]ValueType{TypeText, TypeInt, TypeBool, TypeEnum, TypeURL, TypePath}, d.Type), "the type is unknown")),
		at(PartType, require(!isSecret || d.Type == TypeText && d.Default == nil && d.Example == nil, "a secret is of type text, with no default or example")),
		at(PartLabel, textRule{limit: 60, noControls: true}.apply("the label", &d.Label)),
		at(PartHelp, textRule{limit: 300, noControls: true}.apply("the help", &d.Help)),
		at(PartChoices, require(d.Type == TypeEnum || d.Choices == nil, "only an enum has choices")),
		at(PartChoices, require(d.Type != TypeEnum || len(d.Choices) > 0, "an enum needs choices")),
		checkList(PartChoices, d.Choices, 32, func(choice *string) error {
			return cmp.Or(require(*choice != "", "it is empty"), literalRule.apply("it", choice), choices.once("it", *choice))
		}),
		at(PartPattern, d.checkPattern()),
		at(PartDefault, d.checkLiteral("the default", d.Default)),
		at(PartExample, d.checkLiteral("the example", d.Example)),
	)
}

func (d *Definition) checkPattern() error {
	if d.Pattern == "" {
		return nil
	}
	_, err := compilePattern(d.Pattern)
	return cmp.Or(require(d.Type == TypeText || d.Type == TypePath, "only text and paths have a pattern"), err)
}

func (d *Definition) isBare() bool { return d.Type == TypeInt || d.Type == TypeBool }

func (d *Definition) checkLiteral(what string, l *Literal) error {
	if l == nil {
		return nil
	}
	if l.Bare != d.isBare() || d.Check(l.Text) != nil {
		return fmt.Errorf("%s does not fit the type", what)
	}
	return literalRule.apply(what, &l.Text)
}

// Check says why a value does not fit the definition, or returns nil.
func (d *Definition) Check(value string) error {
	if err := d.checkType(value); err != nil || d.Pattern == "" {
		return err
	}
	pattern, err := compilePattern(d.Pattern)
	if err != nil {
		return err
	}
	return require(pattern.MatchString(value), "the value must match "+d.Pattern)
}

func (d *Definition) checkType(value string) error {
	switch d.Type {
	case TypeInt:
		n, err := strconv.ParseInt(value, 10, 64)
		fits := err == nil && strconv.FormatInt(n, 10) == value && -1<<53 <= n && n <= 1<<53
		return require(fits, "the value must be a whole number within ±2^53, without leading zeros")
	case TypeBool:
		return require(value == "true" || value == "false", "the value must be true or false")
	case TypeEnum:
		return require(slices.Contains(d.Choices, value), "the value must be one of the choices")
	case TypeURL:
		return require(isURL(value), "the value must be an http or https URL of up to 512 characters")
	case TypePath:
		return require(isPath(value), "the value must be a path of letters, digits and ._- with no .. and no final /")
	default:
		return nil
	}
}

// urlForm captures the port.
var urlForm = whole(`(?i:https?)://(?:[^/?#]*@)?(?:[\w.%-]+|\[[\w.:%-]+\])(?::([0-9]*))?(?:[/?#].*)?`)

func isURL(value string) bool {
	parts := urlForm().FindStringSubmatch(value)
	if parts == nil || utf8.RuneCountInString(value) > 512 || strings.ContainsFunc(value, unicode.IsSpace) {
		return false
	}
	port, err := strconv.ParseUint(parts[1], 10, 16)
	return parts[1] == "" || err == nil && port > 0
}

var pathSegment = whole(`[\w.-]{1,128}`)

func isPath(value string) bool {
	rest, limit := value, 256
	if strings.HasPrefix(value, "/") || strings.HasPrefix(value, "~/") {
		_, rest, _ = strings.Cut(value, "/")
		limit = 512
	}
	unfit := func(segment string) bool {
		return segment == "." || segment == ".." || !pathSegment().MatchString(segment)
	}
	return len(value) <= limit && !slices.ContainsFunc(strings.Split(rest, "/"), unfit)
}
