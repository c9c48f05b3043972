package inquiry

import (
	"cmp"
	"context"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"battlelab/acp/session"
	"battlelab/store/registry"
	"battlelab/store/scope"
	"battlelab/store/transcript"
)

// In sessions.
const (
	mostPerSearch = 50
	mostRead      = 16
	mostOffered   = 8
)

// search finds the sessions to offer for one question.
type search struct {
	sessions *session.Manager
	filter   registry.Filter
	// open has the sessions that may be offered, the last active first, and among has their ids.
	open          []session.Status
	among, stored map[string]bool
	// terms are those that were found, the rarest first.
	terms   []term
	leftOut int
}

// term weighs more the fewer sessions it is in.
type term struct {
	text   string
	weight float64
}

func newSearch(sessions *session.Manager, filter registry.Filter) (*search, error) {
	limits, err := scope.Load(sessions.Paths)
	if err != nil {
		return nil, err
	}
	all, err := sessions.Stored()
	s := &search{sessions: sessions, filter: filter, among: map[string]bool{}, stored: map[string]bool{}}
	held := map[registry.Workspace]bool{}
	// A session that was last active after a period may still have messages within it.
	filter.Until = time.Time{}
	for _, status := range all {
		if s.stored[status.ID] = true; status.Archived || !filter.Allows(status.Session) {
			continue
		}
		if _, known := held[status.Workspace]; !known {
			held[status.Workspace] = limits.Holds(status.Dir, status.Project)
		}
		if held[status.Workspace] {
			s.open, s.among[status.ID] = append(s.open, status), true
		}
	}
	return s, err
}

// gather looks within the time that the question names, if any, and then beyond it: people misremember.
func (s *search) gather(ctx context.Context, about topic) ([]offer, error) {
	if !about.since.IsZero() {
		within := s.filter
		if about.since.After(within.Since) {
			within.Since = about.since
		}
		if within.Until.IsZero() || about.until.Before(within.Until) {
			within.Until = about.until
		}
		if offers, err := s.offers(ctx, about.terms, within); err != nil || len(offers) > 0 {
			return offers, err
		}
	}
	if len(about.terms) == 0 {
		return nil, nil
	}
	return s.offers(ctx, about.terms, s.filter)
}

// offers reads the likeliest sessions, and keeps the best. With no terms, those are the latest.
func (s *search) offers(ctx context.Context, terms []string, filter registry.Filter) (offers []offer, err error) {
	scores, err := s.score(ctx, terms, filter)
	if err != nil {
		return nil, err
	}
	likely := slices.DeleteFunc(slices.Clone(s.open), func(status session.Status) bool {
		return len(terms) > 0 && scores[status.ID] == 0 || status.Active.Before(filter.Since) || !filter.Until.IsZero() && status.Created.After(filter.Until)
	})
	slices.SortStableFunc(likely, func(a, b session.Status) int { return cmp.Compare(scores[b.ID], scores[a.ID]) })
	for _, status := range likely {
		if len(offers) == mostRead || ctx.Err() != nil {
			break
		}
		_, entries, err := s.sessions.Read(status.ID)
		if err != nil {
			return nil, err
		}
		if o := s.offer(status, entries, filter); len(o.Excerpts) > 0 || o.score > 0 {
			offers = append(offers, o)
		}
	}
	slices.SortStableFunc(offers, func(a, b offer) int { return cmp.Compare(b.score, a.score) })
	return offers[:min(len(offers), mostOffered)], context.Cause(ctx)
}

// score weighs the terms, and gives each session the weight of those that were found in it. A common term's search reaches only
// the latest sessions, so the terms are then searched for together, fewer each time, which reaches further back.
func (s *search) score(ctx context.Context, terms []string, filter registry.Filter) (map[string]float64, error) {
	s.terms = nil
	found := map[string]map[string]bool{}
	partial := false
	for _, text := range terms {
		ids, err := s.find(ctx, filter, text)
		if err != nil {
			return nil, err
		}
		reached := len(s.open)
		if len(ids) == mostPerSearch {
			for partial = true; !ids[s.open[reached-1].ID]; {
				reached--
			}
		}
		for _, status := range s.open {
			if strings.HasPrefix(strings.ToLower(filepath.Base(status.Project)), text) {
				ids[status.ID] = true
			}
		}
		if found[text] = ids; len(ids) > 0 {
			s.terms = append(s.terms, term{text, math.Log1p(float64(reached) / float64(len(ids)))})
		}
	}
	slices.SortStableFunc(s.terms, func(a, b term) int { return cmp.Compare(b.weight, a.weight) })
	var rarest []string
	for _, t := range s.terms {
		rarest = append(rarest, t.text)
	}
	for n := min(len(rarest), 4); partial && n > 1; n-- {
		ids, err := s.find(ctx, filter, rarest[:n]...)
		if err != nil {
			return nil, err
		}
		for _, text := range rarest[:n] {
			maps.Copy(found[text], ids)
		}
	}
	scores := map[string]float64{}
	for _, t := range s.terms {
		for id := range found[t.text] {
			scores[id] += t.weight
		}
	}
	return scores, nil
}

// find gives the ids of the latest sessions in which a message or the title holds all the terms.
func (s *search) find(ctx context.Context, filter registry.Filter, terms ...string) (map[string]bool, error) {
	hits, err := s.sessions.Search(ctx, registry.Query{
		Text: strings.Join(terms, " "), Filter: filter, Limit: mostPerSearch, Among: s.among, OnePerSession: true,
		Only: func(e transcript.Entry) bool {
			if e.Seq != registry.InTitle && !spoken(e) {
				return false
			}
			lower := strings.ToLower(e.Text)
			return !slices.ContainsFunc(terms, func(term string) bool { return index(lower, term) < 0 })
		},
	})
	ids := map[string]bool{}
	for _, hit := range hits {
		ids[hit.Status.ID] = true
	}
	return ids, err
}

// weigh adds up the terms that any of some texts holds.
func (s *search) weigh(texts ...string) (weight float64) {
	lower := strings.ToLower(strings.Join(texts, " "))
	for _, t := range s.terms {
		if index(lower, t.text) >= 0 {
			weight += t.weight
		}
	}
	return weight
}
