package library

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"battlelab/store/transcript"
)

// Message is a template, filled in.
type Message struct {
	// Text is all that is sent: the filled body, then each image's path.
	Text   string
	Images []transcript.Image
	// Command is set when the template's own body begins with / or !. A field's value never makes a command.
	Command bool
	// Template is the template's id.
	Template string
}

// Body is the text without the images' paths, for a composer that holds images apart from its text.
func (m Message) Body() string {
	body := m.Text
	for _, image := range slices.Backward(m.Images) {
		body = strings.TrimSuffix(strings.TrimSuffix(body, image.Path), " ")
	}
	return body
}

// The reasons that a [FieldError] may wrap.
var (
	ErrUnknownField  = errors.New("is not in this template")
	ErrRequired      = errors.New("is required; give it a value")
	ErrNoVariable    = errors.New("has no text variable of that name in the library")
	ErrUnsetVariable = errors.New("takes a library variable that has no value; set the variable first")
	ErrSecretField   = errors.New("is a secret, which this version cannot send; use a template without one")
	ErrTooLong       = errors.New("makes the message larger than 16 MiB; shorten it")
)

// maxMessage bounds a long value in a slot that is repeated thousands of times.
const maxMessage = 16 << 20

// FieldError is a field that keeps a template from being sent.
type FieldError struct {
	Name string
	Err  error
}

func (e *FieldError) Error() string { return fmt.Sprintf("field %q %v", e.Name, e.Err) }

func (e *FieldError) Unwrap() error { return e.Err }

// Assemble fills a template. A field that is not in values takes its default, or its variable's
// value. The error holds a [FieldError] for each field at fault, one to a line.
func (s *Snapshot) Assemble(t Template, values map[string]string) (Message, error) {
	message, problems := s.Preview(t, values)
	var errs []error
	for _, problem := range problems {
		errs = append(errs, problem)
	}
	if err := errors.Join(errs...); err != nil {
		return Message{}, err
	}
	return message, nil
}

// Preview assembles as much as it can. A field at fault leaves its slot as written, and a secret
// shows as "[secret: name]". The message may be sent only if there are no problems.
func (s *Snapshot) Preview(t Template, values map[string]string) (Message, []*FieldError) {
	problems := unknownFields(t, values)
	resolved := make(map[string]string, len(t.Fields))
	for _, field := range t.Fields {
		value, err := s.resolve(field, values)
		switch {
		case err == nil:
			resolved[field.Name] = value
			continue
		case field.Kind == KindSecret:
			resolved[field.Name] = "[secret: " + field.Name + "]"
		}
		problems = append(problems, &FieldError{Name: field.Name, Err: err})
	}
	body, tooLong := fill(t.Body, resolved)
	if tooLong != nil {
		problems = append(problems, tooLong)
	}
	var parts []string
	if body = trim(body); body != "" {
		parts = append(parts, body)
	}
	for _, image := range t.Images {
		parts = append(parts, image.Path)
	}
	own := trim(t.Body)
	return Message{
		Text:     strings.Join(parts, " "),
		Images:   slices.Clone(t.Images),
		Command:  strings.HasPrefix(own, "/") || strings.HasPrefix(own, "!"),
		Template: t.ID,
	}, problems
}

func unknownFields(t Template, values map[string]string) []*FieldError {
	var names []string
	for _, field := range t.Fields {
		names = append(names, field.Name)
	}
	var problems []*FieldError
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if slices.Contains(names, name) {
			continue
		}
		hint := "it has no fields"
		if len(names) > 0 {
			hint = "its fields are " + strings.Join(names, ", ")
		}
		problems = append(problems, &FieldError{Name: name, Err: fmt.Errorf("%w; %s", ErrUnknownField, hint)})
	}
	return problems
}

func (s *Snapshot) resolve(field Field, values map[string]string) (string, error) {
	value, err := s.Initial(field)
	if err != nil {
		return "", err
	}
	if given, ok := values[field.Name]; ok {
		if err := (textRule{limit: MaxText}).apply("its value", &given); err != nil {
			return "", fmt.Errorf("cannot be sent: %w", err)
		}
		value = given
	}
	if field.Required && isBlank(value) {
		return "", ErrRequired
	}
	return value, nil
}

// Initial is a field's value when none is given. An error means that no given value would do either.
func (s *Snapshot) Initial(field Field) (string, error) {
	if field.Kind == KindSecret {
		return "", ErrSecretField
	}
	if field.Source != FromLibrary {
		return field.Default, nil
	}
	variable, found := s.Variable(field.Name)
	switch {
	case !found && s.variablesFault != nil && s.variablesFault.Fault != Unfamiliar:
		return "", fmt.Errorf("%w: %w", ErrNoVariable, s.variablesFault)
	case !found:
		return "", fmt.Errorf("%w; create the variable first", ErrNoVariable)
	case variable.Kind != KindText:
		return "", fmt.Errorf("%w, only a secret; make the field a secret too", ErrNoVariable)
	case variable.Unset:
		return "", ErrUnsetVariable
	}
	return variable.Value, nil
}

// fill replaces the slots that have a value, in one pass, so that no value is searched for slots.
func fill(body string, values map[string]string) (string, *FieldError) {
	const longestSlot = len("{{}}") + 32
	var filled strings.Builder
	filled.Grow(len(body))
	for {
		start := strings.Index(body, "{{")
		if start < 0 {
			filled.WriteString(body)
			return filled.String(), nil
		}
		name, _, closed := strings.Cut(body[start+2:min(start+longestSlot, len(body))], "}}")
		value, declared := values[name]
		if !closed || !declared {
			// One brace only: the second may open a slot, as in {{{name}}}.
			filled.WriteString(body[:start+1])
			body = body[start+1:]
			continue
		}
		if filled.Len()+len(value) > maxMessage {
			return filled.String(), &FieldError{Name: name, Err: ErrTooLong}
		}
		filled.WriteString(body[:start])
		filled.WriteString(value)
		body = body[start+len("{{}}")+len(name):]
	}
}

// trim also takes off a byte order mark, as the web app does.
func trim(s string) string {
	return strings.TrimFunc(s, func(c rune) bool { return unicode.IsSpace(c) || c == '\uFEFF' })
}
