package transcript

import (
	"slices"
	"strings"
)

// Revision marks a moment in a conversation's history. The zero value comes before every entry.
type Revision int

// Conversation is a list of entries that remembers which of them changed when. A reader asks
// what changed since it last looked, so a slow reader needs no queue and misses nothing.
// The zero value is empty. It is not safe for concurrent use.
type Conversation struct {
	items   []*item
	changes []change
	now     Revision
}

type item struct {
	Entry
	changed Revision
	// A builder only ever appends, so strings that were handed out stay valid without a copy.
	text strings.Builder
}

type change struct {
	seq int
	at  Revision
}

// Len is the number of entries.
func (c *Conversation) Len() int { return len(c.items) }

// At returns an entry.
func (c *Conversation) At(seq int) Entry { return c.items[seq].Entry }

// Add appends an entry and returns its Seq.
func (c *Conversation) Add(entry Entry) int {
	entry.Seq = len(c.items)
	c.items = append(c.items, &item{Entry: entry})
	c.touch(entry.Seq)
	return entry.Seq
}

// Edit changes an entry, apart from its text.
func (c *Conversation) Edit(seq int, edit func(*Entry)) { edit(&c.touch(seq).Entry) }

// Append adds to an entry's text.
func (c *Conversation) Append(seq int, more string) {
	if more == "" {
		return
	}
	it := c.touch(seq)
	if it.Text == "" {
		it.Text = more
		return
	}
	if it.text.Len() == 0 {
		it.text.WriteString(it.Text)
	}
	it.text.WriteString(more)
	it.Text = it.text.String()
}

// Rewrite replaces an entry's text.
func (c *Conversation) Rewrite(seq int, text string) {
	if c.items[seq].Text == text {
		return
	}
	it := c.touch(seq)
	it.Text = text
	it.text.Reset()
	it.Rewrites++
}

// Since returns the entries that were added or changed after a revision, in order, and the present revision.
func (c *Conversation) Since(then Revision) ([]Entry, Revision) {
	seqs, now := c.Changed(then)
	entries := slices.Grow([]Entry(nil), len(seqs))
	for _, seq := range seqs {
		entries = append(entries, c.items[seq].Entry)
	}
	return entries, now
}

// Changed is [Conversation.Since] for a reader that needs only each Seq.
func (c *Conversation) Changed(then Revision) (seqs []int, now Revision) {
	for _, ch := range slices.Backward(c.changes) {
		if ch.at <= then {
			break
		}
		if !c.superseded(ch) {
			seqs = append(seqs, ch.seq)
		}
	}
	slices.Sort(seqs)
	return seqs, c.now
}

func (c *Conversation) superseded(ch change) bool { return c.items[ch.seq].changed != ch.at }

func (c *Conversation) touch(seq int) *item {
	c.now++
	c.items[seq].changed = c.now
	if len(c.changes) > 2*len(c.items) {
		c.changes = slices.DeleteFunc(c.changes, c.superseded)
	}
	c.changes = append(c.changes, change{seq, c.now})
	return c.items[seq]
}
