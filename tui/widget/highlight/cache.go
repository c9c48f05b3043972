package highlight

import (
	"strings"
	"sync"

	"battlelab/tui/widget/markdown/flow"
)

type snippet struct{ language, code string }

// cache spares a resize, or a scroll back, from lexing again.
// When its newer half is full, it forgets the older.
type cache struct {
	mu           sync.Mutex
	newer, older map[snippet][]flow.Span
}

const halfCache = 64

var recent cache

func (c *cache) get(s snippet, lex func(snippet) []flow.Span) []flow.Span {
	c.mu.Lock()
	defer c.mu.Unlock()
	if spans, ok := c.newer[s]; ok {
		return spans
	}
	// A snippet is usually a slice of a whole message, which the cache must not keep alive.
	s = snippet{strings.Clone(s.language), strings.Clone(s.code)}
	spans, ok := c.older[s]
	if !ok {
		spans = lex(s)
	}
	if c.newer == nil || len(c.newer) == halfCache {
		c.newer, c.older = map[snippet][]flow.Span{}, c.newer
	}
	c.newer[s] = spans
	return spans
}
