// Package redact makes text from outside safe to draw, store and pass on.
//
// [Clean] takes control sequences out of text, and [Reveal] shows them instead. A [Redactor] masks
// the secrets it knows, and its [Stream] does both for text that arrives in chunks.
//
// A secret is recognised as it is, in hex, and in base64 at any alignment. Each of those may also be
// JSON-escaped, URL-encoded, split by escape sequences or wrapped across lines, and any run of white
// space stands for any other. The lines and long tokens of a multi-line secret are masked on their own too.
package redact

import (
	"sync"
	"sync/atomic"
)

// Placeholder stands where a secret was.
const Placeholder = "[secret]"

// A Redactor masks known values. It is safe for concurrent use.
type Redactor struct {
	index atomic.Pointer[index] // nil while no value is known

	mu        sync.Mutex
	known     map[string]bool
	fragments *fragmentIndex // nil until it is needed
}

// New returns a Redactor that knows no value yet.
func New() *Redactor { return &Redactor{known: map[string]bool{}} }

// Add makes values known, to open streams too. A value of fewer than 8 characters is not a secret
// and is ignored: masking it would riddle ordinary text, and give it away by where the masks fall.
func (r *Redactor) Add(values ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var patterns []pattern
	for _, value := range values {
		if !r.known[value] {
			r.known[value] = true
			patterns = appendSecret(patterns, value)
		}
	}
	if len(patterns) > 0 {
		r.index.Store(r.index.Load().with(patterns))
		r.fragments = nil
	}
}

// Forget stops masking values.
func (r *Redactor) Forget(values ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	before := len(r.known)
	for _, value := range values {
		delete(r.known, value)
	}
	if len(r.known) == before {
		return
	}
	var patterns []pattern
	for value := range r.known {
		patterns = appendSecret(patterns, value)
	}
	r.index.Store(new(index).with(patterns))
	r.fragments = nil
}

// Mask replaces each known value in s with [Placeholder] and changes nothing else.
// Values that overlap become one placeholder.
func (r *Redactor) Mask(s string) string {
	var m masker
	return m.mask(r.index.Load(), s, true)
}

// Find gives the start and end, in bytes, of each part of s that [Redactor.Mask] would replace.
func (r *Redactor) Find(s string) (places [][2]int) {
	x := r.index.Load()
	if x == nil {
		return nil
	}
	covered := 0
	for start := range x.candidates(s) {
		switch end := x.match(s, start).end; {
		case end <= covered:
		case start >= covered:
			places, covered = append(places, [2]int{start, end}), end
		default:
			places[len(places)-1][1], covered = end, end
		}
	}
	return places
}

// Text cleans s, as [Clean] does, and masks it.
func (r *Redactor) Text(s string) string {
	return new(Stream).feed(r.index.Load(), s, true).Text
}

// Stream starts a text that arrives in chunks.
func (r *Redactor) Stream() *Stream { return &Stream{redactor: r} }
