package session

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"battlelab/acp/harness"
	"battlelab/store/registry"
	"battlelab/store/transcript"
)

const (
	// mostHeld bounds the memory that prompts take, each with promptCost beside its text. Beyond it, the older half goes.
	mostHeld   = 16 << 20
	promptCost = 128
)

// survey is what [Manager.Writings] has read so far.
type survey struct {
	Writings
	manager *Manager
	admit   func(Place) bool
	// floor is the time of the oldest prompt that is still wanted.
	since, floor time.Time

	sessions map[string]registry.Session
	inputs   map[string][]transcript.Entry
	unlogged []string
	projects map[string]string

	shelves map[string]*shelf
	prompts []candidate
	held    int
	found   uncovered
}

// shelf is what is known of one harness's conversations, by their ids.
type shelf struct {
	joined   map[string]string
	masks    map[string][]registry.Mask
	threads  map[string]*thread
	archived map[string]bool
	// closed is set where the archive could not be read.
	closed bool
}

// thread is a conversation in a harness's files.
type thread struct {
	harness.Source
	shelf    *shelf
	session  string
	admitted bool
}

func (v *survey) readRecord(ctx context.Context) error {
	v.sessions, v.shelves = map[string]registry.Session{}, map[string]*shelf{}
	if v.manager.nothingStored() {
		return nil
	}
	r := v.manager.registry
	sessions, err := r.Sessions()
	if err != nil {
		return err
	}
	for _, s := range sessions {
		v.sessions[s.ID], v.shelves[s.Harness] = s, &shelf{} // its harness may have left the catalog
	}
	projects, err := r.Projects()
	if err != nil {
		return err
	}
	for _, project := range projects {
		if project.Unlogged {
			v.unlogged = append(v.unlogged, project.Dir)
		}
	}
	v.inputs, err = r.Inputs(ctx, v.since)
	return err
}

func (v *survey) admits(place Place) bool {
	return !slices.Contains(v.unlogged, place.Project) && v.admit(place)
}

// readHarness fails only if our own record does, or ctx ends.
func (v *survey) readHarness(ctx context.Context, h harness.Harness) (err error) {
	m := v.manager
	s := &shelf{masks: map[string][]registry.Mask{}, threads: map[string]*thread{}, archived: map[string]bool{}}
	v.shelves[h.ID] = s
	if !m.nothingStored() {
		if s.joined, err = m.registry.Joined(h.ID); err != nil {
			return err
		}
		masks, err := m.registry.Masks(h.ID)
		if err != nil {
			return err
		}
		for _, mask := range masks {
			s.masks[mask.Conversation] = append(s.masks[mask.Conversation], mask)
		}
	}
	reader := h.Reader(m.Env)
	if reader == nil {
		return nil
	}
	archived, err := reader.Archived(ctx)
	for _, id := range archived {
		s.archived[id] = true
	}
	if s.closed = err != nil; !s.closed {
		// A secret that was sent long ago, or out of scope, may have been typed again since.
		recent := harness.Recent{Since: v.since, Also: slices.Collect(maps.Keys(s.masks))}
		err = reader.Prompts(ctx, recent, func(prompt harness.Prompt) { v.take(v.thread(h.ID, prompt.Source), prompt) })
	}
	if err != nil {
		v.Unread = append(v.Unread, m.scrub(fmt.Errorf("%s's conversations could not all be read: %w", h.Name, err)))
	}
	return context.Cause(ctx)
}

func (v *survey) thread(harnessID string, source harness.Source) *thread {
	s := v.shelves[harnessID]
	t := s.threads[source.ID]
	if t == nil {
		if _, known := v.projects[source.Dir]; !known {
			dir, _ := Directory(source.Dir) // one that is gone is taken as written
			if v.projects[source.Dir] = ""; source.Dir != "" {
				v.projects[source.Dir] = projectOf(cmp.Or(dir, source.Dir))
			}
		}
		t = &thread{Source: source, shelf: s, session: cmp.Or(s.joined[source.ID], harnessID+":"+source.ID)}
		t.admitted = !s.isArchived(source.ID) && v.admits(Place{harnessID, source.ID, source.Dir, v.projects[source.Dir]})
		s.threads[source.ID] = t
	}
	t.Parent = cmp.Or(t.Parent, source.Parent)
	return t
}

func (v *survey) take(t *thread, prompt harness.Prompt) {
	c := candidate{from: t, session: t.session, at: prompt.At, text: prompt.Text}
	// A mask made before the conversation had an id is filed under none.
	v.uncover(c, v.missing(t.shelf, t.ID), v.missing(t.shelf, ""))
	switch {
	case !t.admitted || c.at.Before(v.floor):
		return
	case prompt.TooLong:
		v.TooLong++
		return
	}
	v.prompts = append(v.prompts, c)
	if v.held += len(c.text) + promptCost; v.held <= mostHeld {
		return
	}
	slices.SortFunc(v.prompts, func(a, b candidate) int { return b.at.Compare(a.at) })
	kept := 0
	for v.held = 0; v.held < mostHeld/2; kept++ {
		v.held += len(v.prompts[kept].text) + promptCost
	}
	v.floor, v.prompts = v.prompts[kept-1].at, slices.Delete(v.prompts, kept, len(v.prompts))
}

// missing gives the masks of some conversations whose secrets have not been found.
func (v *survey) missing(s *shelf, conversations ...string) (masks []registry.Mask) {
	for _, id := range conversations {
		for _, mask := range s.masks[id] {
			if v.found[mask.ID] == nil {
				masks = append(masks, mask)
			}
		}
	}
	return masks
}

func (v *survey) uncover(c candidate, due, others []registry.Mask) {
	if len(due)+len(others) > 0 {
		said := harness.Moment{At: c.at, Event: transcript.Chunk{Kind: transcript.KindUser, Text: c.text}}
		v.found.search(harness.Past{Moments: []harness.Moment{said}}, due, others)
	}
}

// uncoverInForks looks in the forks of a conversation that is gone, or no longer shows where its secrets were.
func (v *survey) uncoverInForks() {
	lost := map[*shelf][]registry.Mask{}
	for _, s := range v.shelves {
		lost[s] = v.missing(s, slices.Collect(maps.Keys(s.masks))...)
	}
	for _, c := range v.prompts {
		// Not every fork names its parent, but its messages keep their times.
		line := c.from.shelf.line(c.from.ID)
		var masks []registry.Mask
		for _, mask := range lost[c.from.shelf] {
			if c.at.Sub(mask.At).Abs() < time.Minute || slices.Contains(line, mask.Conversation) {
				masks = append(masks, mask)
			}
		}
		v.uncover(c, nil, masks)
	}
}

// vouched reports whether we can tell who wrote what in the harness's copy of a conversation, and mask all of it.
func (v *survey) vouched(t *thread) bool {
	line := t.shelf.line(t.ID)
	return len(v.missing(t.shelf, line...)) == 0 && !slices.ContainsFunc(line, t.shelf.forgotten)
}

func (s *shelf) isArchived(id string) bool { return s.closed || s.archived[id] }

// line is a conversation and those that it was forked from.
func (s *shelf) line(id string) []string {
	line := []string{id}
	for t := s.threads[id]; t != nil && t.Parent != "" && !slices.Contains(line, t.Parent); t = s.threads[t.Parent] {
		line = append(line, t.Parent)
	}
	return line
}

// forgotten reports whether we took part in a conversation and have no record of who wrote what in it.
func (s *shelf) forgotten(id string) bool {
	if session, joined := s.joined[id]; joined || id == "" {
		return joined && session == ""
	}
	return len(s.masks[id]) > 0 || s.threads[id] != nil && s.threads[id].Ours
}
