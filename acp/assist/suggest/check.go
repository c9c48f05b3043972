package suggest

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"battlelab/acp/assist"
	"battlelab/redact"
	"battlelab/store/library"
)

// checker holds what a draft is checked against.
type checker struct {
	snapshot *library.Snapshot
	redactor *redact.Redactor
	// dismissed holds suggestions' ids and name keys.
	dismissed []string
	// dismissedThere holds the name keys that only the web app's dismissals give. The next analysis would lose them.
	dismissedThere []string
}

// sift keeps the drafts that are fit to offer, and counts those that are not. A dismissed one is neither.
func (c *checker) sift(drafts []library.Suggestion) (kept []library.Suggestion, dropped int) {
	for _, draft := range drafts {
		switch {
		case len(kept) == library.MaxSuggestions:
		case c.admit(&draft) != nil || c.inLibrary(draft) || slices.ContainsFunc(kept, func(k library.Suggestion) bool { return alike(k, draft) }):
			dropped++
		case slices.Contains(c.dismissed, draft.ID) || slices.Contains(c.dismissed, nameKey(draft)):
		default:
			kept = append(kept, draft)
		}
	}
	return kept, dropped
}

// admit says why a draft is invalid or unsafe, and otherwise leaves it in its stored form.
func (c *checker) admit(s *library.Suggestion) error {
	texts := []string{s.Name, s.Reason, s.Body}
	filled := s.Body
	for _, f := range s.Fields {
		texts = append(texts, f.Name, f.Label, f.Default)
		if f.Default == "" {
			continue
		}
		if redact.IsCredential(f.Name, f.Default) {
			return errCredential
		}
		if len(filled) <= library.MaxText {
			filled = strings.Replace(filled, "{{"+f.Name+"}}", f.Default, 100)
		}
	}
	texts = append(texts, filled)
	if slices.ContainsFunc(texts, c.holdsSecret) || c.holdsSecret(s.Value) {
		return errors.New("it holds a stored secret")
	}
	if slices.ContainsFunc(texts, redact.HoldsCredential) {
		return errCredential
	}
	if s.Kind == library.SuggestedVariable {
		s.Secret = s.Secret || redact.HoldsCredential(s.Value) || redact.IsCredential(s.Name, cmp.Or(s.Value, anyValue))
		if s.Secret && s.Value != "" && strings.Contains(s.Reason, s.Value) {
			s.Reason = ""
		}
	}
	s.Reason = assist.Shorten(strings.Join(strings.Fields(s.Reason), " "), library.MaxReason)
	return s.Normalise()
}

var errCredential = errors.New("it holds what looks like a credential")

// anyValue lets a name be judged alone.
const anyValue = "some-value"

// holdsSecret counts a mask too: a reply arrives masked.
func (c *checker) holdsSecret(text string) bool {
	return strings.Contains(c.redactor.Text(text), redact.Placeholder)
}

func alike(a, b library.Suggestion) bool {
	return a.Kind == b.Kind && (fold(a.Name) == fold(b.Name) || a.Body != "" && fold(a.Body) == fold(b.Body) || a.Value != "" && a.Value == b.Value)
}

func (c *checker) inLibrary(s library.Suggestion) bool {
	return slices.ContainsFunc(c.snapshot.Templates, func(t library.Template) bool {
		return alike(s, library.Suggestion{Kind: library.SuggestedTemplate, Name: t.Name, Body: t.Body})
	}) || slices.ContainsFunc(c.snapshot.Globals(), func(v library.Variable) bool {
		return alike(s, library.Suggestion{Kind: library.SuggestedVariable, Name: v.Name, Value: v.Value})
	})
}

// Template is a suggested template as the editor should open it. A field takes the library variable
// of its name if there is one, and is a secret if its name says so.
func Template(s library.Suggestion, snapshot *library.Snapshot) library.Template {
	t := library.Template{Name: s.Name, Body: s.Body}
	for _, suggested := range s.Fields {
		f := snapshot.Declare(suggested.Name)
		f.Label = suggested.Label
		switch {
		case f.Source == library.FromLibrary:
		case suggested.Default != "":
			f.Default = suggested.Default
		case redact.IsCredential(f.Name, anyValue):
			f.Kind = library.KindSecret
		}
		t.Fields = append(t.Fields, f)
	}
	return t
}
