// Package importer brings files from elsewhere into the library: prompts in Markdown or text,
// including Claude Code's commands and Codex's prompts, and .env files.
//
// Each import first makes a [Plan], which changes nothing and can be shown. [Plan.Apply] then
// carries out each item by itself, so one refusal costs only that item.
//
// [FormatDraft] and [ParseDraft] carry a template to a text editor and back.
package importer

import (
	"slices"

	"battlelab/store/library"
)

// Outcome is what becomes of an item.
type Outcome string

// The outcomes.
const (
	Added    Outcome = "added"
	Replaced Outcome = "replaced"
	// Unchanged is an item that the library already has.
	Unchanged Outcome = "unchanged"
	// Kept is an item that gives way to the library's own of that name.
	Kept    Outcome = "kept"
	Skipped Outcome = "skipped"
	Failed  Outcome = "failed"
)

// Kind is what an item is.
type Kind string

// The kinds.
const (
	Template   Kind = "template"
	Variable   Kind = "variable"
	Secret     Kind = "secret"
	Collection Kind = "collection"
)

func kindOf(kind library.Kind) Kind {
	if kind == library.KindText {
		return Variable
	}
	return Secret
}

// Item is one thing to import. It never shows a value.
type Item struct {
	Kind Kind `json:"kind"`
	// ID is "" until the item is in the library.
	ID      string   `json:"id"`
	Name    string   `json:"name"`
	Source  string   `json:"source,omitempty"`
	Outcome Outcome  `json:"outcome"`
	Notes   []string `json:"notes,omitempty"`

	// Save writes the item, and returns its id.
	Save func() (string, error) `json:"-"`
}

// End settles an item that will not be written.
func (i Item) End(outcome Outcome, why string) Item {
	i.Outcome, i.Notes = outcome, []string{why}
	return i
}

// Meet settles an item whose name the library has already.
func (i Item) Meet(id string, same, overwrite bool) Item {
	switch i.ID = id; {
	case same:
		i.Outcome, i.Notes = Unchanged, nil
	case overwrite:
		i.Outcome = Replaced
	default:
		i.Outcome, i.Notes = Kept, nil
	}
	return i
}

func (i Item) writes() bool { return i.Outcome == Added || i.Outcome == Replaced }

// Plan is what an import would do, in order.
type Plan []Item

// Importer plans imports against the library as it was at one moment. A record that is changed
// elsewhere after that moment is not replaced.
type Importer struct {
	Library   *library.Library
	Snapshot  *library.Snapshot
	Overwrite bool
}

// Apply carries the plan out, and marks what was refused as failed.
func (p Plan) Apply() {
	for n, item := range p {
		if !item.writes() {
			continue
		}
		var err error
		if p[n].ID, err = item.Save(); err != nil {
			p[n] = item.End(Failed, err.Error())
		}
	}
}

// Count returns how many items have one of the outcomes.
func (p Plan) Count(outcomes ...Outcome) (n int) {
	for _, item := range p {
		if slices.Contains(outcomes, item.Outcome) {
			n++
		}
	}
	return n
}

// WritesVariables reports whether the plan changes the variable store.
func (p Plan) WritesVariables() bool {
	return slices.ContainsFunc(p, func(i Item) bool { return i.writes() && i.Kind != Template })
}
