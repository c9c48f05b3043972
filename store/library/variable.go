package library

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"battlelab/vault"
)

// The limits on variables.
const (
	// MaxVariables counts the global ones.
	MaxVariables = 100
	// MaxValue is the most characters in a stored value, text or secret.
	MaxValue = 2000

	maxRecords    = 4000
	maxIdentities = 32_000
)

// Scope says whom a variable is for.
type Scope string

// The scopes.
const (
	Global  Scope = "global"
	Project Scope = "project"
)

// Identity is the part of a variable that never changes.
type Identity struct {
	// ID is "" in a store older than version 4.
	ID    string `json:"id"`
	Kind  Kind   `json:"kind"`
	Name  string `json:"name"`
	Scope Scope  `json:"scope"`
	// ProjectID is nil for a global variable.
	ProjectID *string `json:"project_id"`
}

// Variable is a named value. Exactly one of Value, Secret, File, Ref and Unset is set.
type Variable struct {
	Identity
	Definition Definition `json:"definition"`
	Stamps

	Value  string          `json:"value,omitzero"`
	Secret *vault.Envelope `json:"secret,omitzero"`
	File   *SecretFile     `json:"file,omitzero"`
	// Ref is [Global] where a project uses the global variable of the same name.
	Ref   Scope `json:"ref,omitzero"`
	Unset bool  `json:"unset,omitzero"`

	// AgentAccess means something only to the web app.
	AgentAccess bool `json:"agent_access,omitzero"`
}

// SecretFile describes a secret whose sealed content is kept in a file of its own.
type SecretFile struct {
	Name     string `json:"name"`
	Revision int    `json:"rev"`
	Size     int    `json:"size"`
}

func globals(variables []Variable) []Variable {
	return slices.DeleteFunc(slices.Clone(variables), func(v Variable) bool { return v.Scope != Global })
}

func indexOfGlobal(variables []Variable, name string) int {
	return slices.IndexFunc(variables, func(v Variable) bool { return v.Scope == Global && v.Name == name })
}

func findGlobal(variables []Variable, name string) (Variable, bool) {
	i := indexOfGlobal(variables, name)
	if i < 0 {
		return Variable{}, false
	}
	return variables[i], true
}

func (id Identity) project() string {
	if id.ProjectID == nil {
		return ""
	}
	return *id.ProjectID
}

// scopedName is unique among live variables, and is what a secret is sealed with.
func (id Identity) scopedName() string {
	if id.ProjectID != nil {
		return "project:" + *id.ProjectID + ":" + id.Name
	}
	return "global:" + id.Name
}

// normalise fills in what older versions leave out, and checks all but the id, which they lack.
func (id *Identity) normalise() error {
	id.Kind, id.Scope = cmp.Or(id.Kind, KindText), cmp.Or(id.Scope, Global)
	if err := cmp.Or(
		at(PartName, CheckName(id.Name)),
		at(PartKind, require(id.Kind == KindText || id.Kind == KindSecret || id.Kind == KindSecretFile, "the kind is unknown")),
	); err != nil {
		return err
	}
	if id.Scope == Project && id.ProjectID != nil {
		return projectIDShape.check("the project id", *id.ProjectID)
	}
	return require(id.Scope == Global && id.ProjectID == nil, "the scope must be global, or project with a project id")
}

// parseVariable reads a record of any version into the current form. It passes over keys that no version has.
func parseVariable(record jsontext.Value, version int) (Variable, error) {
	var keys object
	v := Variable{Stamps: unstamped}
	if err := cmp.Or(decode(record, &keys), decode(record, &v)); err != nil {
		return Variable{}, err
	}
	if err := cmp.Or(checkKeys(keys, version), v.normalise(), v.check()); err != nil {
		return Variable{}, err
	}
	if version >= 4 {
		if err := cmp.Or(recordIDShape.check("the id", v.ID), checkDefinitionKeys(keys["definition"])); err != nil {
			return Variable{}, err
		}
	}
	if err := v.Definition.normalise(v.Identity); err != nil {
		return Variable{}, fmt.Errorf("its definition: %w", err)
	}
	err := v.normaliseContent(version)
	return v, err
}

// checkKeys applies the rules about which keys are present, which decoding loses.
func checkKeys(keys object, version int) error {
	contents := 0
	for _, rule := range []struct {
		key       string
		since     int
		isContent bool
	}{
		{"value", 1, true}, {"kind", 2, false}, {"secret", 2, true},
		{"scope", 3, false}, {"project_id", 3, false}, {"ref", 3, true},
		{"id", 4, false}, {"definition", 4, false}, {"unset", 4, true}, {"file", 4, true}, {"agent_access", 4, false},
	} {
		value, present := keys[rule.key]
		switch {
		case !present:
		case version < rule.since:
			return fmt.Errorf("version %d has no key %q", version, rule.key)
		case value.Kind() == 'f', value.Kind() == 'n' && rule.key != "project_id":
			return fmt.Errorf("%q cannot be %s", rule.key, value)
		case rule.isContent:
			contents++
		}
	}
	return require(contents == 1, "it must have exactly one of value, secret, file, ref and unset")
}

func (v *Variable) normaliseContent(version int) error {
	if v.AgentAccess && (v.Kind == KindText || v.Ref != "") {
		return errors.New("agent_access belongs only on a secret that is not a ref")
	}
	switch {
	case v.Unset:
		return require(v.Scope == Global, "only a global variable can be unset")
	case v.Ref != "":
		return require(v.Ref == Global && v.Scope == Project, "a ref must lead from a project to global")
	case v.Secret != nil:
		return v.checkEnvelope(version)
	case v.File != nil:
		return cmp.Or(require(v.Kind == KindSecretFile, "only a secret file has a file"), v.File.check())
	}
	return cmp.Or(require(v.Kind == KindText, "a secret cannot have a plain value"), v.normaliseValue())
}

func (v *Variable) normaliseValue() error {
	return at(PartValue, cmp.Or(textRule{limit: MaxValue, required: true}.apply("the value", &v.Value), v.Definition.Check(v.Value)))
}

func (v *Variable) checkEnvelope(version int) error {
	return cmp.Or(
		require(v.Kind == KindSecret, "only a secret has an envelope"),
		v.Secret.Check(),
		require((v.Secret.Binding != "") == (version >= 3), "an envelope has an aad from version 3 on, and not before"),
		require(v.Secret.Binding == vault.Scoped || v.Scope == Global, "a project's secret must be scoped"),
	)
}

const maxSecretFile = 256 << 10

func (f *SecretFile) check() error {
	unfit := func(c rune) bool { return !unicode.IsPrint(c) || c == '/' || c == '\\' }
	return cmp.Or(
		require(f.Name != "" && utf8.RuneCountInString(f.Name) <= 255 && !strings.ContainsFunc(f.Name, unfit), "the file's name is invalid"),
		require(f.Revision >= 1 && f.Revision <= 1e9, "the file's revision is out of range"),
		require(f.Size >= 1 && f.Size <= maxSecretFile, "the file's size is out of range"),
	)
}
