package composer

import (
	"slices"
	"strings"
)

const historyLength = 1000

// History is the messages that Up recalls. Only the event loop may use it.
type History struct{ entries []string }

// NewHistory returns an empty history.
func NewHistory() *History { return &History{} }

// Add records a message, unless it is blank or repeats the last one.
func (h *History) Add(text string) {
	n := len(h.entries)
	if strings.TrimSpace(text) == "" || n > 0 && h.entries[n-1] == text {
		return
	}
	h.entries = append(h.entries[max(n+1-historyLength, 0):], text)
}

// walk is a trip through the history, counted in steps back from the unsent draft.
type walk struct {
	back int
	// entries is the history as it was at the first step; other sessions may add to it meanwhile.
	entries []string
	// visited keeps each message as it was left, edits and all.
	visited map[int]*message
}

func (c *Composer) recall(steps int) {
	w := &c.walk
	if w.back == 0 && (w.visited == nil || !slices.Equal(w.entries, c.options.History.entries)) {
		*w = walk{entries: c.options.History.entries, visited: map[int]*message{}}
	}
	back := w.back + steps
	if back < 0 || back > len(w.entries) {
		return
	}
	w.visited[w.back] = c.message
	if w.visited[back] == nil {
		w.visited[back] = newMessage(w.entries[len(w.entries)-back])
	}
	w.back, c.message = back, w.visited[back]
}
