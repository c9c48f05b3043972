package library

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"battlelab/store/transcript"
	"battlelab/vault"
)

// Message is a template, filled in.
type Message struct {
	// Text is the filled body, then each image's path. A secret is only ever "[secret: name]" here.
	Text   string
	Images []transcript.Image
	// Command is set when the template's own body begins with / or !. A field's value never makes a command.
	Command bool
	// Template is the template's id.
	Template string

	// recipe is nil unless the template has a secret field.
	recipe *recipe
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
	ErrUnknownField    = errors.New("is not in this template")
	ErrRequired        = errors.New("is required; give it a value")
	ErrNoVariable      = errors.New("has no variable of its name and kind in the library")
	ErrUnsetVariable   = errors.New("takes a library variable that has no value")
	ErrNeedsReentry    = errors.New("takes a stored secret that needs re-entry")
	ErrStoredSecret    = errors.New("takes its stored secret, and no other value; leave it out")
	ErrTypedSecret     = errors.New("cannot be sent")
	ErrVariablesBroken = errors.New("cannot take its library variable")
	ErrTooLong         = errors.New("makes the message larger than 16 MiB; shorten it")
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

// Preview assembles as much as it can. A text field at fault leaves its slot as written.
// The message may be sent only if there are no problems. Neither this nor Assemble opens a secret.
func (s *Snapshot) Preview(t Template, values map[string]string) (Message, []*FieldError) {
	problems := unknownFields(t, values)
	r := recipe{template: t.clone(), texts: map[string]string{}, typed: map[string]vault.Secret{}}
	for _, field := range t.Fields {
		if err := s.resolve(&r, field, values); err != nil {
			problems = append(problems, &FieldError{Name: field.Name, Err: err})
		}
	}
	message, tooLong := compose(t, r.texts)
	if tooLong != nil {
		problems = append(problems, tooLong)
	}
	if t.HasSecrets() {
		message.recipe = &r
	}
	return message, problems
}

// compose is the one assembly behind a draft, a preview and a send.
func compose(t Template, resolved map[string]string) (Message, *FieldError) {
	body, tooLong := fill(t.Body, resolved)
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
	}, tooLong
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

// resolve puts a field's value into the recipe.
func (s *Snapshot) resolve(r *recipe, field Field, values map[string]string) error {
	value, err := s.Initial(field)
	given, isGiven := values[field.Name]
	if field.Kind == KindSecret {
		r.texts[field.Name] = mask(field.Name)
		return cmp.Or(err, r.takeSecret(field, given))
	}
	if err != nil {
		return err
	}
	if isGiven {
		if err := (textRule{limit: MaxText}).apply("its value", &given); err != nil {
			return fmt.Errorf("cannot be sent: %w", err)
		}
		value = given
	}
	if field.Required && isBlank(value) {
		return ErrRequired
	}
	r.texts[field.Name] = value
	return nil
}

func (r *recipe) takeSecret(field Field, given string) error {
	switch stored := field.Source == FromLibrary; {
	case stored && given == "":
		return nil
	case stored:
		return ErrStoredSecret
	case given == "":
		return ErrRequired
	}
	secret, err := normaliseSecret(vault.NewSecret(given), MaxText)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrTypedSecret, err)
	}
	r.typed[field.Name] = secret
	return nil
}

// Initial is a field's value when none is given, which for a secret is "".
// An error means that no given value would do either.
func (s *Snapshot) Initial(field Field) (string, error) {
	if field.Source != FromLibrary {
		return field.Default, nil
	}
	variable, err := s.valueFor(field)
	return variable.Value, err
}

// valueFor returns a library field's variable, which must have a value that can be sent.
func (s *Snapshot) valueFor(field Field) (Variable, error) {
	variable, err := s.variableFor(field)
	switch broken := s.variablesBroken(); {
	case broken != nil && (err != nil || field.Kind == KindSecret):
		return Variable{}, fmt.Errorf("%w: %w", ErrVariablesBroken, broken)
	case err != nil:
		return Variable{}, err
	case variable.Unset:
		return Variable{}, fmt.Errorf("%w; set it with `%s`", ErrUnsetVariable, setCommand(field.Name, field.Kind))
	case s.NeedsReentry(variable):
		return Variable{}, needsReentry(field.Name)
	}
	return variable, nil
}

func (s *Snapshot) variableFor(field Field) (Variable, error) {
	switch variable, found := s.Variable(field.Name); {
	case !found:
		return Variable{}, fmt.Errorf("%w; create it with `%s`", ErrNoVariable, setCommand(field.Name, field.Kind))
	case variable.Kind != cmp.Or(field.Kind, KindText):
		return Variable{}, fmt.Errorf("%w, only one of kind %s; change the field", ErrNoVariable, variable.Kind)
	default:
		return variable, nil
	}
}

func setCommand(name string, kind Kind) string {
	if kind == KindSecret {
		return "battlelab var set " + name + " --secret"
	}
	return "battlelab var set " + name + " VALUE"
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
