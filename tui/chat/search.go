package chat

import (
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"battlelab/tui/keys"
	"battlelab/tui/pane"
	"battlelab/tui/theme"
	"battlelab/tui/widget/editor"
	"battlelab/tui/widget/text"
)

var (
	find        = keys.Declare("chat.search", "Search the conversation", "/").Hint("search")
	nextHit     = keys.Declare("chat.next_hit", "Go to the next match", "n").Hint("next")
	previousHit = keys.Declare("chat.previous_hit", "Go to the previous match", "N").Hint("previous")
	acceptQuery = keys.Declare("search.accept", "Stop typing and browse the matches", "enter").Hint("browse")
	hitAbove    = keys.Declare("search.up", "Go to the match above", "up").Hint("previous")
	hitBelow    = keys.Declare("search.down", "Go to the match below", "down").Hint("next")
	leaveSearch = keys.Declare("search.close", "Close the search", "esc").Hint("close")
)

const nowhere = -1

// search lasts from the first key of a query until Esc. Its matches are found off the event loop.
type search struct {
	field  *editor.Editor
	typing bool
	// origin is the last entry on screen when the search began. A new query goes to the nearest match above it.
	origin int

	results
	current int
	running bool
	// due is set while the current match waits for the next frame, which knows the size, to scroll to it.
	due bool
	// peek is the entry that is open only because it holds the current match.
	peek int
}

func (s *search) peeking(seq int) bool { return s.peek == seq }

// StartSearch opens the search field. The pane needs the focus for the user to type in it.
func (c *Chat) StartSearch() {
	c.closeSearch()
	c.search = &search{
		field:  editor.New(editor.Options{SingleLine: true, Placeholder: "Search the conversation", Limit: 200}),
		typing: true, origin: len(c.entries), peek: nowhere,
	}
	if !c.following && len(c.rows) > 0 {
		c.search.origin = c.rows[len(c.rows)-1].seq
	}
}

// Reveal goes to an entry and opens it, with a search for some words in it already run.
func (c *Chat) Reveal(seq int, words string) tea.Cmd {
	if seq >= len(c.entries) {
		return nil
	}
	c.StartSearch()
	s := c.search
	s.field.Reset(words)
	s.typing = false
	c.following, c.top, c.selected = false, startOf(seq), seq
	c.setOpen(seq, true)
	query, entries, paths, version := s.field.Text(), slices.Clone(c.entries), c.paths, c.version
	work := func() (results, error) { return findHits(entries, paths, query, version), nil }
	return c.host.Hold(pane.Async(work, func(found results, _ error) tea.Cmd {
		first, _ := slices.BinarySearchFunc(found.hits, hit{seq: seq}, hit.compare)
		// The words may be in a part of the entry that is never drawn, or before the last matches, which alone are kept.
		if first == len(found.hits) || found.hits[first].seq != seq {
			c.closeSearch()
			return nil
		}
		s.results, s.current, s.due = found, first, true
		return nil
	}))
}

// closeSearch leaves the view as it is, with the current match still open.
func (c *Chat) closeSearch() {
	if c.search != nil && c.search.peek != nowhere {
		c.setOpen(c.search.peek, true)
	}
	c.search = nil
}

func (c *Chat) searchBindings() []keys.Binding {
	s := c.search
	if s == nil {
		return nil
	}
	by := func(n int) func() tea.Cmd { return func() tea.Cmd { return c.stepHit(n) } }
	if !s.typing {
		return []keys.Binding{nextHit.Do(by(1)), previousHit.Do(by(-1)), leaveSearch.Call(c.closeSearch)}
	}
	accept := func() {
		if s.typing = false; s.field.Empty() {
			c.closeSearch()
		}
	}
	return []keys.Binding{acceptQuery.Call(accept), hitAbove.Do(by(-1)), hitBelow.Do(by(1)), leaveSearch.Call(c.closeSearch)}
}

func (c *Chat) editQuery(msg tea.Msg) tea.Cmd {
	s := c.search
	cmd := s.field.Update(msg)
	if err := s.field.Refused(); err != nil {
		c.host.Fail(err)
	}
	if s.field.Text() == s.query {
		return cmd
	}
	return tea.Batch(cmd, c.runSearch(0))
}

// runSearch finds the matches afresh, then moves by steps among them.
// Only one runs at a time; it starts another if the query changed meanwhile.
func (c *Chat) runSearch(steps int) tea.Cmd {
	s := c.search
	if s.running {
		return nil
	}
	s.running = true
	query, entries, paths, version := s.field.Text(), slices.Clone(c.entries), c.paths, c.version
	work := func() (results, error) { return findHits(entries, paths, query, version), nil }
	return pane.Async(work, func(found results, _ error) tea.Cmd {
		if s.running = false; c.search != s {
			return nil
		}
		if s.field.Text() != query {
			return c.runSearch(0)
		}
		near := hit{seq: s.origin + 1, offset: -1}
		if query == s.query && len(s.hits) > 0 {
			near = s.hits[s.current]
		}
		s.results, s.current = found, found.atOrBefore(near)
		c.showHit(steps)
		return nil
	})
}

func (c *Chat) stepHit(n int) tea.Cmd {
	if c.search.version != c.version {
		return c.runSearch(n)
	}
	c.showHit(n)
	return nil
}

// showHit moves by steps among the matches, and opens and scrolls to the one that it reaches.
func (c *Chat) showHit(steps int) {
	s := c.search
	if len(s.hits) == 0 {
		s.peek = nowhere
		return
	}
	s.current = (s.current + steps + len(s.hits)) % len(s.hits)
	seq := s.hits[s.current].seq
	s.peek, c.following = seq, false
	at, _ := c.currentHit()
	if c.settle(); !c.onScreen(at) {
		c.top = c.step(at, -(c.height-1)/2)
	}
	c.selected = seq
}

func (s *search) view(width int) pane.Frame {
	count := s.count()
	var frame pane.Frame
	frame.Stack(s.field.View(max(width-margin-text.Width(count)-1, 1), 1), theme.Accent.Render("/")+" ", margin)
	frame.Lines[0] = text.Spread(frame.Lines[0], count, width)
	if !s.typing {
		frame.Cursor = nil
	}
	return frame
}

func (s *search) count() string {
	switch {
	case s.query == "":
		return ""
	case len(s.hits) == 0:
		return theme.Warn.Render("no matches")
	case len(s.hits) == mostHits:
		return theme.Dim.Render(fmt.Sprintf("%d of the last %d", s.current+1, mostHits))
	}
	return theme.Dim.Render(fmt.Sprintf("%d of %d", s.current+1, len(s.hits)))
}
