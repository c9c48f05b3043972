package library

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"battlelab/store"
)

const (
	suggestionsVersion = "1"
	maxDismissed       = 500
)

// Analysis is the outcome of one look at the user's messages.
type Analysis struct {
	// GeneratedAt is 0 before the first.
	GeneratedAt Time          `json:"generated_at"`
	Stats       AnalysisStats `json:"stats"`
	// Dropped counts the drafts that failed a check.
	Dropped     int          `json:"dropped"`
	Suggestions []Suggestion `json:"suggestions"`
}

// AnalysisStats says what an analysis read.
type AnalysisStats struct {
	Days     int `json:"days"`
	Distinct int `json:"distinct"`
	Messages int `json:"messages"`
	Sessions int `json:"sessions"`
	// Withheld counts the texts left out because they looked like they held a credential.
	Withheld int `json:"withheld"`
}

// SuggestionFile is template-suggestions.json, less the suggestions that cannot be decoded.
type SuggestionFile struct {
	Analysis
	// Dismissed holds ids, oldest first.
	Dismissed []string

	members object
}

// Suggestions reads the last analysis. A file that fails here also refuses writes.
func (l *Library) Suggestions() (SuggestionFile, error) {
	path := l.paths.Suggestions
	content, err := readRegular(path, 64<<20)
	if errors.Is(err, fs.ErrNotExist) {
		return SuggestionFile{members: object{"version": jsontext.Value(suggestionsVersion)}}, nil
	}
	if err != nil {
		return SuggestionFile{}, l.fault(path, Unreadable, err)
	}
	var (
		file SuggestionFile
		head struct {
			Version int `json:"version"`
		}
		known struct {
			Analysis
			Records   []jsontext.Value `json:"suggestions"`
			Dismissed []string         `json:"dismissed"`
		}
	)
	err = cmp.Or(decode(content, &head), require(head.Version == 1, "it has no valid version"), decode(content, &file.members), decode(content, &known))
	if head.Version > 1 {
		return SuggestionFile{}, l.fault(path, Newer, fmt.Errorf("version %d; this one reads up to %s", head.Version, suggestionsVersion))
	}
	if err != nil {
		return SuggestionFile{}, fmt.Errorf("%w, or delete it and analyse again", l.fault(path, Damaged, err))
	}
	file.Analysis, file.Dismissed = known.Analysis, known.Dismissed
	for _, record := range known.Records {
		if s := new(Suggestion); decode(record, s) == nil {
			file.Suggestions = append(file.Suggestions, *s)
		}
	}
	return file, nil
}

// SaveAnalysis replaces the last analysis, and dates it. Its suggestions must be normalised.
func (l *Library) SaveAnalysis(a Analysis) error {
	a.GeneratedAt, a.Suggestions = l.time(), a.Suggestions[:min(len(a.Suggestions), MaxSuggestions)]
	return l.changeSuggestions(func(file SuggestionFile) ([]byte, error) {
		return json.Marshal(struct {
			Analysis
			Dismissed []string `json:"dismissed"`
		}{a, file.Dismissed})
	})
}

// DismissSuggestion hides the suggestion with that id, here and in the web app.
func (l *Library) DismissSuggestion(id string) error {
	return l.changeSuggestions(func(file SuggestionFile) ([]byte, error) {
		ids := append(slices.DeleteFunc(file.Dismissed, func(old string) bool { return old == id }), id)
		return json.Marshal(map[string][]string{"dismissed": ids[max(len(ids)-maxDismissed, 0):]})
	})
}

// changeSuggestions replaces the top-level members that change gives as a JSON object, and keeps the rest as they are.
func (l *Library) changeSuggestions(change func(SuggestionFile) ([]byte, error)) error {
	path := l.paths.Suggestions
	lock, err := store.Lock(path+".lock", store.Forever)
	if err != nil {
		return err
	}
	defer lock.Close()
	file, err := l.Suggestions()
	if err != nil {
		return err
	}
	changed, err := change(file)
	if err = cmp.Or(err, decode(changed, &file.members)); err != nil {
		return err
	}
	content, err := json.Marshal(file.members, lastKeyWins)
	value := jsontext.Value(content)
	err = cmp.Or(err, value.Format(lastKeyWins, jsontext.ReorderRawObjects(true), jsontext.WithIndent("  ")))
	if err == nil {
		err = store.WriteFile(path, escapeToASCII(value))
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w; check the folder's permissions and free space", l.paths.Abbreviate(path), err)
	}
	return nil
}
