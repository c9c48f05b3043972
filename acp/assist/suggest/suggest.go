// Package suggest drafts templates and variables: from a request ([Suggester.Write]), or from what the
// user keeps typing ([Suggester.Prepare], then [Suggester.Analyse]).
//
// A draft is checked like typed input, whoever made it, and nothing here adds to the library.
package suggest

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"battlelab/acp/assist"
	"battlelab/store/library"
	"battlelab/store/registry"
)

// Suggester works for an assistant's user. It holds no state.
type Suggester struct {
	assistant *assist.Assistant
	library   *library.Library
}

// New does no I/O.
func New(assistant *assist.Assistant) *Suggester {
	return &Suggester{assistant: assistant, library: library.Open(assistant.Sessions.Paths)}
}

// mark is a record whose id says all: see [digest].
type mark struct{ ID string }

func (s *Suggester) dismissals() registry.Records[mark] {
	return registry.RecordsOf[mark](s.assistant.Sessions.Registry(), "suggestion_dismissal")
}

func (s *Suggester) consents() registry.Records[mark] {
	return registry.RecordsOf[mark](s.assistant.Sessions.Registry(), "analysis_consent")
}

// digest makes a record's id from outside text.
func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

// fold leaves out what does not tell two texts apart.
func fold(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }

func nameKey(s library.Suggestion) string { return digest(string(s.Kind) + "\x00" + fold(s.Name)) }

// Result is the last analysis, with only the suggestions that are still on offer.
type Result struct {
	library.Analysis
	// Library is what they were checked against.
	Library *library.Snapshot
}

// Last reads the last analysis, which may be the web app's, and checks it against the library as it is now.
func (s *Suggester) Last() (Result, error) {
	check, file, err := s.sieve()
	if err != nil {
		return Result{}, err
	}
	file.Suggestions, _ = check.sift(file.Suggestions)
	return Result{Analysis: file.Analysis, Library: check.snapshot}, nil
}

// Dismiss hides a suggestion, and every later one of its kind and name.
func (s *Suggester) Dismiss(suggestion library.Suggestion) error {
	key := nameKey(suggestion)
	if err := s.dismissals().Put(key, mark{key}); err != nil {
		return err
	}
	return s.library.DismissSuggestion(suggestion.ID)
}

// checker reads the secrets and the library afresh.
func (s *Suggester) checker() (*checker, error) {
	if err := s.assistant.Sessions.RereadSecrets(); err != nil {
		return nil, fmt.Errorf("the secrets to mask cannot be read: %w", err)
	}
	snapshot, err := s.library.Load()
	return &checker{snapshot: snapshot, redactor: s.assistant.Sessions.Redactor}, err
}

// sieve is a checker that also knows what was dismissed.
func (s *Suggester) sieve() (check *checker, file library.SuggestionFile, err error) {
	if check, err = s.checker(); err != nil {
		return nil, file, err
	}
	if file, err = s.library.Suggestions(); err != nil {
		return nil, file, err
	}
	marks, err := s.dismissals().All()
	check.dismissed = slices.Clone(file.Dismissed)
	for _, m := range marks {
		check.dismissed = append(check.dismissed, m.ID)
	}
	for _, old := range file.Suggestions {
		if slices.Contains(file.Dismissed, old.ID) && !slices.Contains(check.dismissed, nameKey(old)) {
			check.dismissedThere = append(check.dismissedThere, nameKey(old))
		}
	}
	check.dismissed = append(check.dismissed, check.dismissedThere...)
	return check, file, err
}

// Summary says what an analysis read.
func Summary(stats library.AnalysisStats) string {
	return fmt.Sprintf("%s (%d distinct) from %s in the last %s",
		count(stats.Messages, "message"), stats.Distinct, count(stats.Sessions, "session"), count(stats.Days, "day"))
}

// LeftOut says how many texts were withheld, and how far that can be trusted.
func LeftOut(stats library.AnalysisStats) string {
	return fmt.Sprintf("%d left out as likely credentials. That is a pattern match, and no guarantee.", stats.Withheld)
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
