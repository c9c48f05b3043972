// Package library reads the templates and variables that battlelab shares with the BattleLab
// web app, and turns a template into a message.
//
// [Library.Load] returns a [Snapshot], which does no further I/O: find a template in it, then
// call [Snapshot.Assemble]. Reading never changes a file, not even one of an older version.
// A damaged file still yields its good records, and a [FileError] among the snapshot's notices.
//
// Text in the library is free of control characters, but is not redacted.
package library

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"battlelab/store"
)

// Library is the files under one home. It holds no state, and is safe for concurrent use.
type Library struct {
	paths store.Paths
	now   func() time.Time
}

// Open returns the library at paths. It does no I/O.
func Open(paths store.Paths) *Library { return &Library{paths: paths, now: time.Now} }

// TemplatesPath is where the templates are kept, written for a person to read.
func (l *Library) TemplatesPath() string { return l.paths.Abbreviate(l.paths.Templates) }

// Snapshot is the library as it was at one moment.
type Snapshot struct {
	// Templates is in display order: last sent, then last edited, then by name.
	Templates []Template
	// Variables holds the valid records of every scope, in the file's order.
	Variables   []Variable
	Collections []Collection
	// Notices says what is wrong with either file.
	Notices []*FileError

	templatesFault, variablesFault *FileError
}

// Load reads both stores. It fails only when the templates' file exists and cannot be read at
// all; any other fault is a notice, as the templates that it does not touch can still be sent.
func (l *Library) Load() (*Snapshot, error) {
	templates, templatesFault := l.readTemplates()
	if templatesFault != nil && templatesFault.Fault == Unreadable {
		return nil, templatesFault
	}
	variables, variablesFault := l.readVariables()
	return &Snapshot{
		Templates:      slices.SortedStableFunc(slices.Values(templates.Templates), displayOrder),
		Variables:      variables.Variables,
		Collections:    variables.Collections,
		Notices:        slices.DeleteFunc([]*FileError{templatesFault, variablesFault}, func(e *FileError) bool { return e == nil }),
		templatesFault: templatesFault,
		variablesFault: variablesFault,
	}, nil
}

// ErrNoTemplate is wrapped by the error for an id or name that no template has.
var ErrNoTemplate = errors.New("no template has the id or name")

// Find returns the template with that id, or else that name. Case matters only between names that differ in nothing else.
func (s *Snapshot) Find(idOrName string) (Template, error) {
	for _, matches := range []func(Template) bool{
		func(t Template) bool { return t.ID == idOrName },
		func(t Template) bool { return t.Name == idOrName },
		func(t Template) bool { return strings.EqualFold(t.Name, idOrName) },
	} {
		switch found := s.filter(matches); len(found) {
		case 0:
		case 1:
			return found[0], nil
		default:
			return Template{}, fmt.Errorf("%d templates are named %q; give one of their ids: %s", len(found), idOrName, listIDs(found))
		}
	}
	switch {
	case s.templatesFault != nil:
		return Template{}, fmt.Errorf("%w %q: %w", ErrNoTemplate, idOrName, s.templatesFault)
	case len(s.Templates) == 0:
		return Template{}, fmt.Errorf("%w %q: the library is empty; add a template first", ErrNoTemplate, idOrName)
	}
	return Template{}, fmt.Errorf("%w %q; try one of: %s", ErrNoTemplate, idOrName, listIDs(s.Templates))
}

func listIDs(templates []Template) string {
	const most = 10
	var ids []string
	for _, t := range templates[:min(len(templates), most)] {
		ids = append(ids, t.ID)
	}
	if len(templates) > most {
		ids = append(ids, fmt.Sprintf("and %d more", len(templates)-most))
	}
	return strings.Join(ids, ", ")
}

// Search returns, in display order, the templates whose name, description, tags or body hold the query in any case.
func (s *Snapshot) Search(query string) []Template {
	query = strings.ToLower(strings.TrimSpace(query))
	return s.filter(func(t Template) bool { return strings.Contains(t.searchText, query) })
}

func (s *Snapshot) filter(keep func(Template) bool) []Template {
	return slices.DeleteFunc(slices.Clone(s.Templates), func(t Template) bool { return !keep(t) })
}

// Variable returns the global variable of that name. Templates never see a project's own.
func (s *Snapshot) Variable(name string) (Variable, bool) { return findGlobal(s.Variables, name) }
