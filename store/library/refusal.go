package library

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"battlelab/vault"
)

// Part is the place in a record that an editor shows as one input, or one list.
type Part string

// The parts of a template, a variable and a collection.
const (
	PartName        Part = "name"
	PartDescription Part = "description"
	PartBody        Part = "body"
	PartTags        Part = "tag"
	PartField       Part = "field"
	PartImage       Part = "image"

	PartKind    Part = "kind"
	PartValue   Part = "value"
	PartType    Part = "type"
	PartLabel   Part = "label"
	PartHelp    Part = "help"
	PartChoices Part = "choice"
	PartPattern Part = "pattern"
	PartDefault Part = "default"
	PartExample Part = "example"

	PartMembers Part = "member"
)

// RuleError is a rule that a record breaks. Its text says which, and where.
type RuleError struct {
	Part Part
	// Index counts from 0 within a part that is a list. For a list that is too long, it is the first item over the limit.
	Index int
	Err   error
}

func (e *RuleError) Error() string { return e.Err.Error() }

func (e *RuleError) Unwrap() error { return e.Err }

// at places an error, if there is one.
func at(part Part, err error) error {
	if err == nil {
		return nil
	}
	return &RuleError{Part: part, Err: err}
}

func atItem(part Part, i int, err error) error {
	return &RuleError{Part: part, Index: i, Err: fmt.Errorf("%s %d: %w", part, i+1, err)}
}

// ErrShowsSecret is wrapped by the error for a save that would store a secret in the clear.
var ErrShowsSecret = errors.New("holds the value of a stored secret; take it out, and use a secret field where it is needed")

// concealed is the secrets that no saved text may hold.
type concealed []vault.Secret

// concealed passes over the secrets that cannot be read, or else a broken store would block its own way out.
func (l *Library) concealed() concealed {
	secrets, _ := l.Secrets()
	return secrets
}

func (c concealed) check(what string, texts ...string) error {
	for _, secret := range c {
		value := secret.Reveal()
		if len(value) >= MinSecret && slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, value) }) {
			return fmt.Errorf("%s %w", what, ErrShowsSecret)
		}
	}
	return nil
}

func (c concealed) checkPart(part Part, texts ...string) error {
	return at(part, c.check("the "+string(part), texts...))
}
