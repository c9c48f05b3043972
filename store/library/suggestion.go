package library

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strings"

	"github.com/go-json-experiment/json"
)

// The limits on suggestions. That on a reason counts characters.
const (
	MaxSuggestions = 8
	MaxReason      = 300
)

// SuggestionKind is what a suggestion would become.
type SuggestionKind string

// The kinds of suggestion.
const (
	SuggestedTemplate SuggestionKind = "template"
	SuggestedVariable SuggestionKind = "variable"
)

// Suggestion is a draft of a template or a variable. It is not in the library until the user saves it.
type Suggestion struct {
	ID     string         `json:"id"`
	Kind   SuggestionKind `json:"kind"`
	Name   string         `json:"name"`
	Reason string         `json:"reason"`
	// Count is how many messages it would have served.
	Count int `json:"count"`

	// Body and Fields are a template's.
	Body   string           `json:"body"`
	Fields []SuggestedField `json:"fields"`
	// Secret and Value are a variable's. A secret has no value.
	Secret bool   `json:"secret"`
	Value  string `json:"value"`
}

// SuggestedField is as much of a [Field] as the shared file holds.
type SuggestedField struct {
	Name    string `json:"name"`
	Label   string `json:"label"`
	Default string `json:"default"`
}

// MarshalJSON writes only the keys of the suggestion's kind.
func (s Suggestion) MarshalJSON() ([]byte, error) {
	record := struct {
		ID     string            `json:"id"`
		Kind   SuggestionKind    `json:"kind"`
		Name   string            `json:"name"`
		Reason string            `json:"reason"`
		Count  int               `json:"count"`
		Body   *string           `json:"body,omitzero"`
		Fields *[]SuggestedField `json:"fields,omitzero"`
		Secret *bool             `json:"secret,omitzero"`
		Value  *string           `json:"value,omitzero"`
	}{ID: s.ID, Kind: s.Kind, Name: s.Name, Reason: s.Reason, Count: s.Count}
	if s.Kind == SuggestedTemplate {
		record.Body, record.Fields = &s.Body, &s.Fields
	} else {
		record.Secret, record.Value = &s.Secret, &s.Value
	}
	return json.Marshal(record)
}

// Normalise applies the rules that a save would, and leaves the suggestion in its stored form, with its id.
// A slot that no field declares gets one, and a field that has no slot goes.
func (s *Suggestion) Normalise() error {
	stored := Suggestion{Kind: s.Kind, Name: strings.TrimSpace(s.Name), Reason: strings.Join(strings.Fields(s.Reason), " "), Count: max(s.Count, 0)}
	err := textRule{limit: MaxReason}.apply("the reason", &stored.Reason)
	var content string
	switch {
	case s.Kind == SuggestedTemplate:
		t := Template{Name: s.Name, Body: s.Body, Fields: s.slots()}
		err = cmp.Or(err, t.normaliseContent(nil))
		stored.Name, stored.Body, content = t.Name, t.Body, t.Body
		for _, f := range t.Fields {
			stored.Fields = append(stored.Fields, SuggestedField{Name: f.Name, Label: f.Label, Default: f.Default})
		}
	case s.Kind != SuggestedVariable:
		return errors.New("the kind must be template or variable")
	case s.Secret:
		err = cmp.Or(err, CheckName(stored.Name))
		stored.Secret, content = true, "secret"
	default:
		stored.Value = s.Value
		err = cmp.Or(err, CheckName(stored.Name), textRule{limit: 2000, required: true}.apply("the value", &stored.Value))
		content = stored.Value
	}
	sum := sha256.Sum256([]byte(string(stored.Kind) + "\x00" + stored.Name + "\x00" + content))
	stored.ID = hex.EncodeToString(sum[:8])
	*s = stored
	return err
}

func (s *Suggestion) slots() []Field {
	var t Template
	for _, f := range s.Fields {
		// A bad name is kept for the rules to refuse: its slot would be sent as written.
		if strings.Contains(s.Body, "{{"+f.Name+"}}") {
			t.Fields = append(t.Fields, Field{Name: f.Name, Label: f.Label, Default: f.Default})
		}
	}
	t.Body = s.Body
	for _, name := range t.Undeclared() {
		t.Fields = append(t.Fields, Field{Name: name})
	}
	return t.Fields
}
