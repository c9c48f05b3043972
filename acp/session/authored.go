package session

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"battlelab/store/registry"
	"battlelab/store/transcript"
)

// Authored is a message that the user wrote. Its text is whole, clean and masked.
type Authored struct {
	// Session is our id for it, or else names the harness's conversation.
	Session string
	At      time.Time
	Text    string
}

// Place is a conversation and where it ran.
type Place struct{ Harness, Conversation, Dir, Project string }

// Writings is what the user wrote, the newest first, and what had to be left out.
type Writings struct {
	Messages []Authored
	// Unvouched counts the conversations of which we cannot tell who wrote what, or where the secrets are.
	Unvouched int
	// TooLong counts the messages beyond [battlelab/acp/harness.LongestPrompt].
	TooLong int
	// Unread has an error for each harness whose files could not all be read.
	Unread []error
}

// Writings finds what the user wrote since a time, in our record and in the harnesses' transcripts, each message once.
// It leaves out what is archived, projects that keep no transcripts, and the places that admit turns down.
//
// A harness marks all that we send as the user's, so for as long as a session of ours had a conversation, only our record counts.
func (m *Manager) Writings(ctx context.Context, since time.Time, admit func(Place) bool) (Writings, error) {
	if err := m.RereadSecrets(); err != nil {
		return Writings{}, fmt.Errorf("the secrets to mask cannot be read: %w", err)
	}
	v := &survey{manager: m, since: since, floor: since, admit: admit, found: uncovered{}, projects: map[string]string{}}
	if err := v.readRecord(ctx); err != nil {
		return Writings{}, err
	}
	for _, h := range m.Catalog {
		if err := v.readHarness(ctx, h); err != nil {
			return Writings{}, err
		}
	}
	v.uncoverInForks()
	m.secrets.Remember(v.found.values())
	if err := m.knowSecrets(); err != nil {
		return Writings{}, err
	}
	sent, err := m.History(registry.SentKept)
	if err != nil {
		return Writings{}, err
	}
	v.choose(newAuthors(m.Redactor, v.inputs, sent))
	return v.Writings, context.Cause(ctx)
}

// candidate is a message that may be the user's.
type candidate struct {
	// from is nil for one in our own record.
	from    *thread
	session string
	at      time.Time
	text    string
}

// choose keeps the candidates that the user wrote.
func (v *survey) choose(authors authors) {
	barred, unvouched := v.barred()
	all := v.prompts
	for id, entries := range v.inputs {
		for _, entry := range entries {
			if entry.Author == transcript.ByUser && !entry.At.Before(v.floor) {
				all = append(all, candidate{session: id, at: entry.At, text: entry.Text})
			}
		}
	}
	// A fork repeats messages with their times, so originals come first.
	slices.SortFunc(all, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.at.UnixMilli(), a.at.UnixMilli()), cmp.Compare(v.copiedness(a), v.copiedness(b)), cmp.Compare(a.session, b.session))
	})
	covered := v.covered()
	type stamp struct {
		at  int64
		key string
	}
	seen := map[stamp]bool{}
	for _, c := range all {
		if barred[c.session] {
			continue
		}
		if c.from != nil && !v.vouched(c.from) {
			unvouched[c.session] = true
			continue
		}
		until, ours := covered[c.session]
		recorded := c.from != nil && ours && !c.at.After(until)
		if recorded && v.inputAt(c.session, c.at) {
			continue
		}
		text := v.manager.Redactor.Text(c.text)
		key := wording(text)
		copied := v.copiedness(c) > 0 && seen[stamp{c.at.UnixMilli(), key}]
		seen[stamp{c.at.UnixMilli(), key}] = true
		if !recorded && !copied && authors.mayBeUser(c.session, key) {
			v.Messages = append(v.Messages, Authored{Session: c.session, At: c.at, Text: text})
		}
	}
	v.Unvouched = len(unvouched)
}

// copiedness is 0 for a message that cannot be a copy of another, and grows with the likelihood that it is one.
func (v *survey) copiedness(c candidate) int {
	switch {
	case c.from != nil && c.from.Parent != "", c.from == nil && c.at.Before(v.sessions[c.session].Created):
		return 2
	case c.from == nil:
		return 1
	}
	return 0
}

// inputAt reports whether our record has a message with the harness's own time, as one taken from its transcript does.
func (v *survey) inputAt(session string, at time.Time) bool {
	return slices.ContainsFunc(v.inputs[session], func(e transcript.Entry) bool { return e.At.UnixMilli() == at.UnixMilli() })
}

// barred gives our sessions that must not be read, and those of them for which the reason is that we cannot vouch for them.
func (v *survey) barred() (barred, unvouched map[string]bool) {
	barred, unvouched = map[string]bool{}, map[string]bool{}
	for id, s := range v.sessions {
		switch shelf := v.shelves[s.Harness]; {
		case s.Archived || shelf.isArchived(s.Conversation) || !v.admits(Place{s.Harness, s.Conversation, s.Dir, s.Project}):
			barred[id] = true
		case s.Prompted && !s.Active.Before(v.since) && (len(v.inputs[id]) == 0 || slices.ContainsFunc(shelf.line(s.Conversation), shelf.forgotten)):
			unvouched[id] = true
		}
	}
	maps.Copy(barred, unvouched)
	return barred, unvouched
}

// covered gives the time up to which our record of each session is whole. What comes later was typed outside battlelab.
func (v *survey) covered() map[string]time.Time {
	until, echoes := map[string]time.Time{}, map[string]time.Time{}
	for _, c := range v.prompts {
		// The harness notes our last message a moment after we do, and perhaps in other words.
		if inputs := v.inputs[c.session]; len(inputs) > 0 {
			lag := c.at.Sub(inputs[len(inputs)-1].At.Truncate(time.Millisecond))
			if echo, has := echoes[c.session]; lag >= 0 && lag < time.Minute && (!has || c.at.Before(echo)) {
				echoes[c.session] = c.at
			}
		}
	}
	for id, s := range v.sessions {
		if until[id] = s.Active; echoes[id].After(s.Active) {
			until[id] = echoes[id]
		}
	}
	return until
}
