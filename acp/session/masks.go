package session

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"time"
	"unicode"
	"unicode/utf8"

	"battlelab/acp/harness"
	"battlelab/store/registry"
	"battlelab/vault"
)

// outline is a message's characters without its white space, which harnesses trim, expand and add.
type outline struct {
	text  string
	chars []rune
	// offsets has the place in text of each character, and breaks the indexes at which a line begins or ends.
	offsets, breaks []int
}

func blank(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }

func outlineOf(text string) outline {
	o := outline{text: text, breaks: []int{0}}
	for offset, r := range text {
		if r == '\n' {
			o.breaks = append(o.breaks, len(o.chars))
		} else if !blank(r) {
			o.chars, o.offsets = append(o.chars, r), append(o.offsets, offset)
		}
	}
	o.breaks = slices.Compact(append(o.breaks, len(o.chars)))
	return o
}

// frame hashes what is outside a mask's spans, where the message begins at start.
func (o outline) frame(mask registry.Mask, start int) []byte {
	hash, chars, from := sha256.New(), o.chars[start:start+mask.Length], 0
	hash.Write([]byte(mask.ID))
	for _, span := range mask.Spans {
		hash.Write([]byte(string(chars[from:span.Start])))
		from = span.End
	}
	hash.Write([]byte(string(chars[from:])))
	return hash.Sum(nil)
}

// newMask describes a message whose secrets are at the given byte offsets.
func newMask(text string, places [][2]int) registry.Mask {
	o := outlineOf(text)
	mask := registry.Mask{ID: rand.Text(), At: time.Now(), Length: len(o.chars)}
	for _, place := range places {
		start, _ := slices.BinarySearch(o.offsets, place[0])
		end, _ := slices.BinarySearch(o.offsets, place[1])
		if start < end {
			mask.Spans = append(mask.Spans, registry.Span{Start: start, End: end})
		}
	}
	mask.Frame = o.frame(mask, 0)
	return mask
}

// distinct reports whether a mask's message has enough around its secrets to be told from any other of its length.
func distinct(mask registry.Mask) bool {
	around := mask.Length
	for _, span := range mask.Spans {
		around -= span.End - span.Start
	}
	return around >= 4
}

// secrets gives what sits under a mask, or nil if this is not its message. A harness may have added lines before and after.
func (o outline) secrets(mask registry.Mask) (values []vault.Secret) {
	if !distinct(mask) && len(o.chars) != mask.Length {
		return nil
	}
	for _, start := range o.breaks {
		if _, ends := slices.BinarySearch(o.breaks, start+mask.Length); !ends || !bytes.Equal(o.frame(mask, start), mask.Frame) {
			continue
		}
		for _, span := range mask.Spans {
			last := o.offsets[start+span.End-1]
			_, size := utf8.DecodeRuneInString(o.text[last:])
			values = append(values, vault.NewSecret(o.text[o.offsets[start+span.Start]:last+size]))
		}
		return values
	}
	return nil
}

// uncovered has the secrets under each mask whose message is known, by the mask's id.
type uncovered map[string][]vault.Secret

// search looks for the masks' messages in a conversation. A message answers for one of the
// due masks only: two sends of a template look alike, and the harness may have dropped one.
func (u uncovered) search(past harness.Past, due, others []registry.Mask) {
	waiting := slices.Clone(due)
	for _, moment := range past.Moments {
		text, typed := moment.Typed()
		if !typed {
			continue
		}
		o := outlineOf(text)
		take := func(mask registry.Mask) bool {
			values := o.secrets(mask)
			if values == nil || !moment.At.IsZero() && moment.At.Before(mask.At.Add(-time.Second)) {
				return false
			}
			u[mask.ID] = append(u[mask.ID], values...)
			return true
		}
		if i := slices.IndexFunc(waiting, take); i >= 0 {
			waiting = slices.Delete(waiting, i, i+1)
		}
		for _, mask := range others {
			// A fork's messages keep their times.
			if distinct(mask) || moment.At.Sub(mask.At).Abs() < time.Minute {
				take(mask)
			}
		}
	}
}

func (u uncovered) values() (all []vault.Secret) {
	for _, values := range u {
		all = append(all, values...)
	}
	return all
}

// uncover finds the secrets that were sent to a conversation, or to one that it was forked
// from, in the harness's copy, and adds them to found. It reports whether none is missing.
func uncover(found uncovered, masks []registry.Mask, reader harness.Reader, from Foreign, past harness.Past) bool {
	if len(masks) == 0 {
		return true
	}
	line, pasts := []string{from.Conversation}, []harness.Past{past}
	for past.Parent != "" && reader != nil && !slices.Contains(line, past.Parent) {
		line = append(line, past.Parent)
		past, _ = harness.Read(reader, past.Parent, from.Dir) // if it is gone, the fork's own copy must do
		pasts = append(pasts, past)
	}
	var due, others []registry.Mask
	for _, mask := range masks {
		if !slices.Contains(line, mask.Conversation) {
			others = append(others, mask)
		} else if !slices.ContainsFunc(due, func(m registry.Mask) bool { return m.ID == mask.ID }) {
			due = append(due, mask)
		}
	}
	others = slices.DeleteFunc(others, func(other registry.Mask) bool {
		return slices.ContainsFunc(due, func(m registry.Mask) bool { return m.ID == other.ID })
	})
	for _, past := range pasts {
		found.search(past, due, others)
	}
	return !slices.ContainsFunc(due, func(mask registry.Mask) bool { return found[mask.ID] == nil })
}

// mark records where a message has secrets, before it is delivered. If it then is not, unmark takes that back.
func (s *Session) mark(text string) (unmark func(), err error) {
	m := s.manager
	_ = m.RefreshSecrets() // a failure shows in SecretsProblem
	places := m.Redactor.Find(text)
	if len(places) == 0 {
		return func() {}, nil
	}
	mask, status := newMask(text, places), s.Status()
	mask.Conversation = status.Conversation
	if err := m.registry.AddMask(status.Harness.ID, mask); err != nil {
		return func() {}, fmt.Errorf("it holds a secret, and the note that keeps that masked after a restart could not be stored: %w", err)
	}
	s.keepMasked(uncovered{mask.ID: outlineOf(text).secrets(mask)})
	return func() { m.background(func() { _ = m.registry.DropMask(mask.ID) }) }, nil // at worst, the harness's copy goes unused
}

// keepMasked masks secrets for as long as the session is open.
func (s *Session) keepMasked(found uncovered) {
	var values []vault.Secret
	s.locked(func() {
		maps.Copy(s.veil.found, found)
		values = s.veil.found.values()
	})
	if len(values) > 0 {
		s.manager.secrets.Hold(s.id, values)
		_ = s.manager.RefreshSecrets() // these values are known whatever else is not
	}
}
