package digest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"battlelab/acp/assist"
	"battlelab/acp/session"
	"battlelab/store/registry"
	"battlelab/store/transcript"
)

// Note is a recap or a review. The zero value is none.
type Note struct {
	Lines []string `json:"lines"`
	// NeedsYou is a review's finding, and Reason says why.
	NeedsYou bool   `json:"needs_you,omitempty"`
	Reason   string `json:"reason,omitempty"`

	At time.Time `json:"at"`
	// Place is how far the session had come, and Asking whether it was waiting for an answer.
	Place  Place `json:"place"`
	Asking bool  `json:"asking,omitempty"`
	// Question is a hash of what the model was asked.
	Question string `json:"question"`
}

// Place is how far a conversation has come. The zero value is its start.
type Place struct {
	Entries int `json:"entries"`
	// Length is that of the last entry's text.
	Length int `json:"length"`
}

// After is the place once some entries have been added or changed. Notices, which a resume adds, do not move it.
func (p Place) After(entries []transcript.Entry) Place {
	for _, entry := range entries {
		if entry.Kind != transcript.KindNotice && entry.Seq+1 >= p.Entries {
			p = Place{entry.Seq + 1, len(entry.Text)}
		}
	}
	return p
}

// Kind is [Recap] or [Review].
type Kind string

// The kinds, named as their prompts and their records are.
const (
	Recap  Kind = "session_recap"
	Review Kind = "tail_review"
)

// Outdated reports whether a session has moved on since a note was made.
func (k Kind) Outdated(note Note, now Place, status session.Status) bool {
	return now.Entries > note.Place.Entries || now.Entries == note.Place.Entries && now.Length > note.Place.Length ||
		k == Review && note.Asking != (status.State == session.NeedsYou)
}

func (k Kind) records(sessions *session.Manager) registry.Records[Note] {
	return registry.RecordsOf[Note](sessions.Registry(), string(k))
}

// Stored is a session's last good note. A secret that became known since is not masked in it.
func (k Kind) Stored(sessions *session.Manager, id string) (Note, error) {
	note, _, err := k.records(sessions).Get(id)
	return note, err
}

// Update gives a note of the session as it is now, and stores it. The model is not asked what it has answered already:
// last is the caller's own copy, if any, which is the only one in a project that keeps no transcripts.
// After a failure, the stored note is as it was.
func (k Kind) Update(ctx context.Context, a *assist.Assistant, id string, last Note) (Note, error) {
	began := time.Now()
	source, err := Read(a.Sessions, id)
	if err != nil {
		return last, err
	}
	id = source.Status.ID
	stored, err := k.Stored(a.Sessions, id)
	if err != nil {
		return last, err
	}
	if stored.At.After(last.At) {
		last = stored
	}
	write := recap
	if k == Review {
		write = review
	}
	note, err := write(ctx, a, source, last)
	if err != nil {
		return last, err
	}
	if note.At.IsZero() || k.Outdated(note, Place{}.After(source.Entries), source.Status) {
		note.At = began
	}
	note.Place, note.Asking = Place{}.After(source.Entries), source.Status.State == session.NeedsYou
	if !source.Status.Stored {
		return note, nil
	}
	if unlogged, err := a.Sessions.Registry().Unlogged(source.Status.Project); err != nil || unlogged {
		return note, err
	}
	return note, k.records(a.Sessions).Of(id).Put(id, note)
}

// askUnlessAnswered gives last if it answers the very same question, and otherwise what check makes of the model's reply.
func askUnlessAnswered[Out, In any](ctx context.Context, a *assist.Assistant, prompt *assist.Prompt, input In, last Note, check func(Out) (Note, error)) (Note, error) {
	question, err := assist.Preview(a, prompt, input)
	if err != nil {
		return last, err
	}
	hash := fmt.Sprintf("%x", sha256.Sum256([]byte(question.Instructions+question.Input)))
	if hash == last.Question {
		return last, nil
	}
	reply, err := assist.Ask[Out](ctx, a, prompt, input)
	if err != nil {
		return last, err
	}
	note, err := check(reply)
	note.Question = hash
	return note, err
}
