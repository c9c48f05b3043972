package registry

import (
	"cmp"
	"context"
	"database/sql"
	"math"
	"slices"
	"time"

	"battlelab/store/transcript"
)

// Filter narrows the Logbook. A zero field allows everything.
type Filter struct {
	Project, Harness string
	// Since is the first moment that counts, and Until the first that does not.
	Since, Until time.Time
}

// Covers reports whether a moment is within the filter's dates.
func (f Filter) Covers(at time.Time) bool {
	return !at.Before(f.Since) && (f.Until.IsZero() || at.Before(f.Until))
}

// Allows reports whether a session is within the filter, going by when it was last active.
func (f Filter) Allows(s Session) bool {
	return cmp.Or(f.Project, s.Project) == s.Project && cmp.Or(f.Harness, s.Harness) == s.Harness && f.Covers(s.Active)
}

const inWorkspaces = "workspace IN (SELECT id FROM workspaces WHERE :project IN ('', project) AND :harness IN ('', harness))"

func (f Filter) arguments() []any {
	until := int64(math.MaxInt64)
	if !f.Until.IsZero() {
		until = f.Until.UnixMilli()
	}
	return []any{sql.Named("project", f.Project), sql.Named("harness", f.Harness), sql.Named("since", f.Since.UnixMilli()), sql.Named("until", until)}
}

// Query asks for the latest entries that hold every word of a text, in any case and as any part of a longer word.
type Query struct {
	Text string
	Filter
	// Limit is the most hits to give.
	Limit int
	// Among, unless nil, has the ids of the only sessions to search.
	Among map[string]bool
	// Only, unless nil, has the last word on an entry that matches. It gets the entry masked, and a title as Seq [InTitle].
	Only func(transcript.Entry) bool
	// OnePerSession gives one late hit for each session, so that a long conversation crowds out no other.
	OnePerSession bool
}

// Masks hide the secrets in stored text.
type Masks struct {
	Text func(string) string
	// Title is for a text that may have been cut in the middle of a secret.
	Title func(string) string
}

// InTitle is the Seq of a hit in a session's title.
const InTitle = -1

// Hit is an entry, or a title, that matches a query.
type Hit struct {
	Session Session
	Seq     int
	Kind    transcript.Kind
	At      time.Time
	Snippet Snippet

	key int64
}

type search struct {
	Query
	readers readers
	// tx is the first of the readers.
	tx    *sql.Tx
	masks Masks
	terms terms
	// hits is the best so far, newest first.
	hits []Hit
	// closed has the sessions that can give no more hits.
	closed map[int64]bool
}

// Search gives the hits, newest first. Text is matched as it reads when masked, so no query can tell what a mask hides.
func (r *Registry) Search(ctx context.Context, query Query, masks Masks) ([]Hit, error) {
	s := search{Query: query, masks: masks, terms: parseTerms(query.Text), closed: map[int64]bool{}}
	if len(s.terms) == 0 || query.Limit <= 0 {
		return nil, nil
	}
	err := r.surveyTogether(ctx, func(all readers) error {
		s.readers, s.tx = all, all[0]
		if err := s.closeOthers(); err != nil {
			return err
		}
		if err := s.searchEntries(); err != nil {
			return err
		}
		if err := s.searchTitles(); err != nil {
			return err
		}
		return s.nameSessions()
	})
	return s.hits, err
}

func (s *search) closeOthers() error {
	if s.Among == nil {
		return nil
	}
	var key int64
	var id string
	rows, err := s.tx.Query("SELECT key, id FROM sessions")
	return each(rows, err, func() error {
		err := rows.Scan(&key, &id)
		s.closed[key] = !s.Among[id]
		return err
	})
}

// oldest is the time that a new hit has to reach.
func (s *search) oldest() time.Time {
	if len(s.hits) < s.Limit {
		return s.Since
	}
	return s.hits[s.Limit-1].At
}

// consider keeps an entry if it is among the latest that match.
func (s *search) consider(session int64, entry transcript.Entry, mask func(string) string) {
	hit := Hit{key: session, Seq: entry.Seq, Kind: entry.Kind, At: entry.At}
	if s.closed[session] || !s.Covers(hit.At) || hit.At.Before(s.oldest()) {
		return
	}
	text, ok := s.terms.find(entry.Texts)
	if !ok {
		return
	}
	if masked, changed := entry.Mapped(mask); changed {
		entry = masked
		text, ok = s.terms.find(masked.Texts)
	}
	place, known := slices.BinarySearchFunc(s.hits, hit, func(a, b Hit) int {
		return cmp.Or(b.At.Compare(a.At), cmp.Compare(b.key, a.key), b.Seq-a.Seq)
	})
	if ok && !known && (s.Only == nil || s.Only(entry)) {
		s.closed[session] = s.OnePerSession
		hit.Snippet = s.terms.snippet(text)
		s.hits = slices.Insert(s.hits, place, hit)
		s.hits = s.hits[:min(len(s.hits), s.Limit)]
	}
}

// searchTitles adds the sessions that only their title matches.
func (s *search) searchTitles() error {
	var key, active int64
	var title string
	rows, err := s.tx.Query("SELECT key, title, active FROM sessions WHERE active >= :oldest AND "+inWorkspaces,
		append(s.arguments(), sql.Named("oldest", s.oldest().UnixMilli()))...)
	matched := map[int64]bool{}
	for _, hit := range s.hits {
		matched[hit.key] = true
	}
	return each(rows, err, func() error {
		err := rows.Scan(&key, &title, &active)
		if err == nil && !matched[key] {
			s.consider(key, transcript.Entry{Seq: InTitle, At: time.UnixMilli(active), Text: title}, s.masks.Title)
		}
		return err
	})
}

func (s *search) nameSessions() error {
	find, err := s.tx.Prepare(selectSessions + "WHERE s.key = ?")
	if err != nil {
		return err
	}
	for i := range s.hits {
		hit := &s.hits[i]
		rows, err := find.Query(hit.key)
		err = each(rows, err, func() error {
			err := hit.Session.scan(rows)
			hit.Session.Title = s.masks.Title(hit.Session.Title)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}
