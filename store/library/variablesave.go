package library

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"battlelab/vault"
)

// VariableEdit creates or changes a global variable. At most one of Value, Secret and Unset is set;
// with none, the value stays as it is, and a new variable is unset.
type VariableEdit struct {
	Name string
	// Kind never changes. "" is the stored kind, or text for a new variable.
	Kind Kind
	// Revision is the UpdatedAt that the edit started from, or nil to create.
	Revision *Time
	// Definition replaces the stored one, unless it is the zero Definition. The save sets its literals' Bare.
	Definition Definition
	Value      *string
	Secret     *vault.Secret
	Unset      bool
}

// ErrExists is wrapped by the error for a new variable or collection whose name is taken.
var ErrExists = errors.New("exists already; edit that one, or choose another name")

// SaveVariable applies an edit and returns what was stored. A refusal is a [RuleError],
// an [InUseError] or a [FileError], or wraps [ErrConflict], [ErrGone] or [ErrFull].
func (l *Library) SaveVariable(edit VariableEdit) (Variable, error) {
	return only(l.SaveVariables([]VariableEdit{edit}))
}

// SaveVariables is [Library.SaveVariable] for many, in one write. A refused edit does not
// hold back the others. An error means that none was saved.
func (l *Library) SaveVariables(edits []VariableEdit) ([]Saved[Variable], error) {
	results := make([]Saved[Variable], len(edits))
	err := l.changeVariables(func(file *variableFile) error {
		secrets := l.concealed()
		for _, edit := range edits {
			if edit.Secret != nil {
				secrets = append(secrets, *edit.Secret)
			}
		}
		for i, edit := range edits {
			results[i].Record, results[i].Err = l.putVariable(file, secrets, edit)
		}
		return unlessAnyAccepted(results)
	})
	if err != nil {
		return nil, err
	}
	return results, nil
}

func (l *Library) putVariable(file *variableFile, secrets concealed, edit VariableEdit) (Variable, error) {
	old, err := file.startingPoint(edit)
	if err != nil {
		return Variable{}, err
	}
	v, err := edit.apply(old)
	if err != nil {
		return Variable{}, err
	}
	if edit.Revision == nil {
		old = Variable{}
	} else if err := l.checkRedefinition(file, old, v, edit); err != nil {
		return Variable{}, err
	}
	if err := secrets.checkVariable(old, v); err != nil {
		return Variable{}, err
	}
	if edit.Secret != nil {
		if v.Secret, err = l.seal(v, *edit.Secret); err != nil {
			return Variable{}, err
		}
	}
	if edit.Revision == nil {
		v.Stamps = l.created()
		file.Variables, file.Identities = append(file.Variables, v), append(file.Identities, v.Identity)
	} else {
		v.Stamps = l.revised(v.Stamps)
		file.Variables[indexOfGlobal(file.Variables, v.Name)] = v
	}
	return v, nil
}

// startingPoint is the stored variable, or an unset one that there is room for.
func (f *variableFile) startingPoint(edit VariableEdit) (Variable, error) {
	if edit.Revision != nil {
		return f.unchanged(edit.Name, *edit.Revision)
	}
	v := Variable{Identity: Identity{ID: newID(), Name: edit.Name, Kind: edit.Kind}, Unset: true}
	if err := v.normalise(); err != nil {
		return Variable{}, err
	}
	switch {
	case v.Kind == KindSecretFile:
		return Variable{}, at(PartKind, errors.New("only the web app creates secret files; make it a secret"))
	case indexOfGlobal(f.Variables, v.Name) >= 0:
		return Variable{}, at(PartName, fmt.Errorf("the variable %s %w", v.Name, ErrExists))
	case len(globals(f.Variables)) >= MaxVariables:
		return Variable{}, fmt.Errorf("%w, at its limit of %d variables; delete one first", ErrFull, MaxVariables)
	case len(f.Variables) >= maxRecords:
		return Variable{}, fmt.Errorf("%w, at its limit of %d variables and project bindings; delete one first", ErrFull, maxRecords)
	case len(f.Identities) >= maxIdentities:
		return Variable{}, fmt.Errorf("%w: it has created its limit of %d variables; export it and import into a new one", ErrFull, maxIdentities)
	}
	return v, nil
}

// unchanged finds the stored global variable, which must be at that revision.
func (f *variableFile) unchanged(name string, revision Time) (Variable, error) {
	switch v, found := findGlobal(f.Variables, name); {
	case !found:
		return Variable{}, fmt.Errorf("the variable %q %w", name, ErrGone)
	case v.UpdatedAt != revision:
		return Variable{}, fmt.Errorf("the variable %q %w", name, ErrConflict)
	default:
		return v, nil
	}
}

// apply makes all of the edit but the sealing of its secret.
func (e VariableEdit) apply(v Variable) (Variable, error) {
	if !reflect.ValueOf(e.Definition).IsZero() {
		v.Definition = e.Definition.tidied()
	}
	if err := cmp.Or(e.checkKind(v), v.Definition.normalise(v.Identity)); err != nil {
		return Variable{}, err
	}
	switch {
	case e.Unset:
		v.Value, v.Secret, v.Unset = "", nil, true
	case e.Secret != nil:
		v.Unset = false
	case e.Value != nil:
		v.Value, v.Unset = *e.Value, false
	}
	if v.Kind != KindText || v.Unset {
		return v, nil
	}
	err := v.normaliseValue()
	return v, err
}

func (e VariableEdit) checkKind(v Variable) error {
	return cmp.Or(
		at(PartKind, require(cmp.Or(e.Kind, v.Kind) == v.Kind, fmt.Sprintf("%s is of kind %s, which never changes; delete it and create it again", v.Name, v.Kind))),
		at(PartValue, cmp.Or(
			require(v.Kind != KindSecretFile || e.Value == nil && e.Secret == nil && !e.Unset, "only the web app changes a secret file's content"),
			require(e.Value == nil || v.Kind == KindText, "a secret cannot have a plain value; give it as a secret"),
			require(e.Secret == nil || v.Kind == KindSecret, "a text variable cannot hold a secret; create a secret variable"),
			require(!e.Unset || e.Value == nil && e.Secret == nil, "a variable cannot be both set and unset"),
		)),
	)
}

// tidied is a copy, without the differences that a form introduces.
func (d *Definition) tidied() Definition {
	tidy := *d
	tidy.Label, tidy.Help = strings.TrimSpace(d.Label), strings.TrimSpace(d.Help)
	tidy.Choices = append([]string(nil), d.Choices...)
	for _, literal := range []**Literal{&tidy.Default, &tidy.Example} {
		if *literal != nil {
			*literal = &Literal{Text: (*literal).Text, Bare: d.isBare()}
		}
	}
	return tidy
}

func sameConstraints(a, b Definition) bool {
	a.Label, a.Help = b.Label, b.Help
	return reflect.DeepEqual(a, b)
}

func (l *Library) checkRedefinition(file *variableFile, old, v Variable, edit VariableEdit) error {
	if sameConstraints(old.Definition, v.Definition) {
		return nil
	}
	if err := l.checkUnused(file, v.Name, "redefined beyond its label and help"); err != nil {
		return err
	}
	return at(PartValue, require(v.Kind == KindText || v.Unset || edit.Secret != nil, "the secret must be entered again when its rules change"))
}

// checkVariable looks only at what changes, since a name, for one, cannot be mended.
func (c concealed) checkVariable(old, v Variable) error {
	before := old.texts()
	for i, now := range v.texts() {
		if now.text != before[i].text {
			if err := c.checkPart(now.part, now.text); err != nil {
				return err
			}
		}
	}
	return nil
}

type partText struct {
	part Part
	text string
}

func (v *Variable) texts() []partText {
	d := v.Definition
	return []partText{
		{PartName, v.Name}, {PartValue, v.Value}, {PartLabel, d.Label}, {PartHelp, d.Help},
		{PartChoices, strings.Join(d.Choices, "\n")}, {PartPattern, d.Pattern},
		{PartDefault, cmp.Or(d.Default, &Literal{}).Text}, {PartExample, cmp.Or(d.Example, &Literal{}).Text},
	}
}

func (l *Library) seal(v Variable, secret vault.Secret) (*vault.Envelope, error) {
	secret, err := normaliseSecret(secret, MaxValue)
	if err := cmp.Or(err, v.Definition.Check(secret.Reveal())); err != nil {
		return nil, at(PartValue, err)
	}
	key, err := l.sealingKey()
	if err != nil {
		return nil, err
	}
	return key.Seal(secret, v.scopedName())
}

// DeleteVariable removes a global variable, provided that its UpdatedAt is still the stored one.
// For one that is in use, the error is an [InUseError].
func (l *Library) DeleteVariable(v Variable) error {
	if v.Scope == Project {
		return fmt.Errorf("%s belongs to a project; remove it in the web app", v.Name)
	}
	var stored Variable
	err := l.changeVariables(func(file *variableFile) (err error) {
		if stored, err = file.unchanged(v.Name, v.UpdatedAt); err != nil {
			return err
		}
		file.Variables = slices.DeleteFunc(file.Variables, func(other Variable) bool { return other.ID == stored.ID })
		for i, c := range file.Collections {
			if member := slices.Index(c.VariableIDs, stored.ID); member >= 0 {
				c.VariableIDs, c.Stamps = slices.Delete(c.VariableIDs, member, member+1), l.revised(c.Stamps)
				file.Collections[i] = c
			}
		}
		return l.checkUnused(file, v.Name, "deleted")
	})
	if err == nil && stored.File != nil {
		// The record is gone, so what is left of a failure is sealed and unreachable.
		_ = os.Remove(l.secretFilePath(stored.ID, stored.File.Revision))
	}
	return err
}
