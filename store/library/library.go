// Package library keeps the templates and variables that battlelab shares with the BattleLab
// web app, and turns a template into a message.
//
// [Library.Load] returns a [Snapshot], which does no further I/O: find a template in it, then
// call [Snapshot.Assemble]. Reading never changes a file, not even one of an older version.
// A damaged file still yields its good records, and a [FileError] among the snapshot's notices.
//
// Each save locks, reads afresh, checks and writes, so any number of processes may share the files.
// It quotes the UpdatedAt of the record as it was read, and fails with [ErrConflict] if that has moved on.
// A broken rule is a [RuleError]. A [Message] holds masks, until [Library.Unseal] puts the secrets in.
//
// Text in the library is free of control characters, but is not redacted.
package library

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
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
	Variables []Variable
	// Collections is ordered by name.
	Collections []Collection
	// Notices says what is wrong with either file.
	Notices []*FileError

	templatesFault, variablesFault *FileError
	needsUpgrade                   bool
	// unopenable has the scoped names of the secrets that need re-entry.
	unopenable set[string]
	// searchTexts gives each template's text in lower case, by id. Most readers never ask.
	searchTexts func() map[string]*searchText
}

// Load reads both stores. It fails only when the templates' file exists and cannot be read at
// all; any other fault is a notice, as the templates that it does not touch can still be sent.
func (l *Library) Load() (*Snapshot, error) {
	templates, templatesFault := l.readTemplates()
	if templatesFault != nil && templatesFault.Fault == Unreadable {
		return nil, templatesFault
	}
	variables, variablesFault := l.readVariables()
	slices.SortFunc(variables.Collections, func(a, b Collection) int { return cmp.Compare(a.foldedName(), b.foldedName()) })
	return &Snapshot{
		Templates:      slices.SortedStableFunc(slices.Values(templates.Templates), displayOrder),
		Variables:      variables.Variables,
		Collections:    variables.Collections,
		Notices:        slices.DeleteFunc([]*FileError{templatesFault, variablesFault}, func(e *FileError) bool { return e == nil }),
		templatesFault: templatesFault,
		variablesFault: variablesFault,
		needsUpgrade:   variablesFault == nil && variables.Version < variablesVersion,
		unopenable:     l.unopenable(variables.Variables),
		searchTexts:    sync.OnceValue(func() map[string]*searchText { return searchTexts(templates.Templates) }),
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
		return Template{}, fmt.Errorf("%w %q: the library is empty; add one with `battlelab template add`", ErrNoTemplate, idOrName)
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
	return s.filter(func(t Template) bool { return query == "" || s.searchTexts()[t.ID].holds(query) })
}

type searchText struct {
	lower string
	// lacks is the last query that was not found. Typing on from it needs no second reading.
	lacks atomic.Pointer[string]
}

func (t *searchText) holds(query string) bool {
	if lacks := t.lacks.Load(); lacks != nil && strings.Contains(query, *lacks) {
		return false
	}
	if strings.Contains(t.lower, query) {
		return true
	}
	t.lacks.Store(new(query))
	return false
}

func searchTexts(templates []Template) map[string]*searchText {
	texts := make(map[string]*searchText, len(templates))
	for _, t := range templates {
		texts[t.ID] = &searchText{lower: strings.ToLower(strings.Join(slices.Concat([]string{t.Name, t.Description}, t.Tags, []string{t.Body}), "\n"))}
	}
	return texts
}

// TagCount is a tag, and how many templates have it.
type TagCount struct {
	Tag   string
	Count int
}

// Tags lists the tags in use, the commonest first, then by name.
func (s *Snapshot) Tags() []TagCount {
	counts := map[string]int{}
	for _, t := range s.Templates {
		for _, tag := range t.Tags {
			counts[tag]++
		}
	}
	var tags []TagCount
	for tag, count := range counts {
		tags = append(tags, TagCount{Tag: tag, Count: count})
	}
	slices.SortFunc(tags, func(a, b TagCount) int { return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Tag, b.Tag)) })
	return tags
}

func (s *Snapshot) filter(keep func(Template) bool) []Template {
	return slices.DeleteFunc(slices.Clone(s.Templates), func(t Template) bool { return !keep(t) })
}

// Variable returns the global variable of that name. Templates never see a project's own.
func (s *Snapshot) Variable(name string) (Variable, bool) { return findGlobal(s.Variables, name) }

// Globals returns the global variables, by name.
func (s *Snapshot) Globals() []Variable {
	return slices.SortedFunc(slices.Values(globals(s.Variables)), storedOrder)
}

// NeedsReentry reports whether a variable is a stored secret that does not open with the current key.
func (s *Snapshot) NeedsReentry(v Variable) bool { return s.unopenable[v.scopedName()] }

// NeedsUpgrade reports whether the next write to the variables would move their file to a new version.
func (s *Snapshot) NeedsUpgrade() bool { return s.needsUpgrade }

// TemplatesWritable says why no template can be saved, or returns nil. Damage is no obstacle: the first save sets the file aside.
func (s *Snapshot) TemplatesWritable() error { return refusesTemplateWrites(s.templatesFault) }

// VariablesWritable says why no variable or collection can be saved, or returns nil.
func (s *Snapshot) VariablesWritable() error {
	if s.variablesFault == nil {
		return nil
	}
	return s.variablesFault
}

// variablesBroken is the fault, if any, that may hide a variable.
func (s *Snapshot) variablesBroken() error {
	if s.variablesFault == nil || s.variablesFault.Fault == Unfamiliar {
		return nil
	}
	return s.variablesFault
}
