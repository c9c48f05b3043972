package library

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/text/cases"
)

const maxCollections = 100

// Collection is a named group of global variables. It grants nothing.
type Collection struct {
	ID          string   `json:"id"`
	Name        string   `json:"name"`
	VariableIDs []string `json:"variable_ids"`
	Stamps
}

func (c *Collection) normalise(variables []Variable) error {
	live, members := set[string]{}, set[string]{}
	for _, v := range variables {
		live[v.ID] = v.Scope == Global
	}
	return cmp.Or(
		recordIDShape.check("the id", c.ID),
		at(PartName, textRule{limit: 80, oneLine: true, required: true}.apply("the name", &c.Name)),
		c.check(),
		require(c.VariableIDs != nil, "variable_ids is missing"),
		checkList(PartMembers, c.VariableIDs, maxRecords, func(id *string) error {
			return cmp.Or(require(live[*id], "it is not a global variable"), members.once("it", *id))
		}),
	)
}

// foldedName is unique among collections, and orders them for display.
func (c *Collection) foldedName() string { return cases.Fold().String(c.Name) }

// SaveCollection creates a collection whose ID is "", and otherwise updates it, provided that its
// UpdatedAt is still the stored one. Variables have ids only after [Library.Migrate].
func (l *Library) SaveCollection(c Collection) (Collection, error) {
	c.VariableIDs = append([]string{}, c.VariableIDs...)
	err := l.changeVariables(func(file *variableFile) error {
		if file.Version < variablesVersion && len(c.VariableIDs) > 0 {
			return at(PartMembers, errors.New("collections need shared variables; enable them first with `battlelab var migrate`"))
		}
		if c.ID == "" {
			c.ID, c.Stamps = newID(), l.created()
		} else {
			old, err := file.takeCollection(c)
			if err != nil {
				return err
			}
			c.Stamps = l.revised(old.Stamps)
		}
		if err := cmp.Or(c.normalise(file.Variables), l.concealed().checkPart(PartName, c.Name), file.hasRoomFor(c)); err != nil {
			return err
		}
		slices.Sort(c.VariableIDs)
		file.Collections = append(file.Collections, c)
		return nil
	})
	if err != nil {
		return Collection{}, err
	}
	return c, nil
}

// DeleteCollection removes a collection, provided that its UpdatedAt is still the stored one. Its variables stay.
func (l *Library) DeleteCollection(c Collection) error {
	return l.changeVariables(func(file *variableFile) error {
		_, err := file.takeCollection(c)
		return err
	})
}

// takeCollection removes and returns the stored collection, which must be at the same revision.
func (f *variableFile) takeCollection(c Collection) (Collection, error) {
	i := slices.IndexFunc(f.Collections, func(stored Collection) bool { return stored.ID == c.ID })
	if i < 0 {
		return Collection{}, fmt.Errorf("the collection %w", ErrGone)
	}
	stored := f.Collections[i]
	if stored.UpdatedAt != c.UpdatedAt {
		return Collection{}, fmt.Errorf("the collection %q %w", stored.Name, ErrConflict)
	}
	f.Collections = slices.Delete(f.Collections, i, i+1)
	return stored, nil
}

func (f *variableFile) hasRoomFor(c Collection) error {
	if slices.ContainsFunc(f.Collections, func(other Collection) bool { return other.foldedName() == c.foldedName() }) {
		return at(PartName, fmt.Errorf("the collection %q %w", c.Name, ErrExists))
	}
	if len(f.Collections) >= maxCollections {
		return fmt.Errorf("%w, at its limit of %d collections; delete one first", ErrFull, maxCollections)
	}
	return nil
}
